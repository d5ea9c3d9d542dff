// No positional argument can follow a named one.
// fix: safe
// gives: modules(modules = shop)\n        modules(pricing)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = module { single { Prices() } }
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        modules(modules = shop)
    }
    application.koin.get<Till>()
}
