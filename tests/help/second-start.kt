// help: started-twice: add modules later with `loadKoinModules(…)`
package shop

import org.koin.core.context.loadKoinModules
import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Basket

val prices = module { single { Prices() } }
val baskets = module { single { Basket() } }

fun main() {
    startKoin { modules(prices) }
    startKoin { modules(baskets) } // before
    // after: loadKoinModules(baskets)
}
