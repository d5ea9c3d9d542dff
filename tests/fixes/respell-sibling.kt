// Nor is a last letter that tells two apart.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("regionA")) { Prices() }
    single { Till(get(named("regionB"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
