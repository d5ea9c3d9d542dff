// The module would build something at start-up.
// fix: unsafe
// gives: modules(shop, pricing)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = module { single(createdAtStart = true) { Prices() } }
val shop = module { single { Till(get()) } }

fun main() {
    val application = startKoin {
        modules(shop)
    }
    application.koin.get<Till>()
}
