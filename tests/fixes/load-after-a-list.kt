// A list and a module cannot be arguments of one call.
// fix: safe
// gives: modules(all)\n        modules(pricing)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = module { single { Prices() } }
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        val all = listOf(shop)
        modules(all)
    }
    application.koin.get<Till>()
}
