// help: dependency-cycle: pass `inject()` for it, in a lambda
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Basket(val prices: Prices)
class Prices(val basket: Basket) // before
// after: class Prices(val basket: Lazy<Basket>)

val shop = module {
    singleOf(::Basket)
    singleOf(::Prices) // before
    // after: single { Prices(inject()) }
}

fun main() {
    startKoin { modules(shop) }
}
