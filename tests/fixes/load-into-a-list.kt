// The list keeps its layout.
// fix: safe
// gives: shop,\n                pricing,
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = module { single { Prices() } }
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        modules(
            listOf(
                shop,
            ),
        )
    }
    application.koin.get<Till>()
}
