// The module is named through its object.
// fix: safe
// gives: modules(shop, Pricing.all())
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

object Pricing {
    fun all() = module { single { Prices() } }
}
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        modules(shop)
    }
    application.koin.get<Till>()
}
