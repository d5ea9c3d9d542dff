// `pricing` is a list, which `modules(shop, …)` does not take.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val pricing = listOf(module { single { Prices() } })
val shop = module {
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
