// The two differ in case alone.
// fix: unsafe
// gives: get(named("europe"))
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("europe")) { Prices() }
    single { Till(get(named("Europe"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
