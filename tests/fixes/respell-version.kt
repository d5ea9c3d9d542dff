// A digit is no typo.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("api_v1")) { Prices() }
    single { Till(get(named("api_v2"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
