// The fix would trade one error for another.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Rates
class Prices(val rates: Rates)
class Till(val prices: Prices)

val pricing = module { single { Prices(get()) } }
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        modules(shop)
    }
    application.koin.get<Till>()
}
