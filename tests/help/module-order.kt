// help: not-started: move `prices` above `shop`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices

// after: val prices = module { single { Prices() } }
val shop = module { includes(prices) }
val prices = module { single { Prices() } } // before

fun main() {
    startKoin { modules(shop) }
}
