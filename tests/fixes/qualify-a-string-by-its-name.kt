// The parameter and the qualifier say the same.
// fix: unsafe
// gives: get(named("BASE_URL"))
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Till(val url: String)

val shop = module {
    single(named("BASE_URL")) { "https://example.org" }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
