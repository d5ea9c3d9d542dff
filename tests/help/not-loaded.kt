// help: missing-binding: add `pricing` to the modules
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = module { single { Prices() } }

val shop = module {
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) } // before
    // after: startKoin { modules(shop, pricing) }
}
