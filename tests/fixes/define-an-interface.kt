// There is no class to construct.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Prices
class Till(val prices: Prices)

val shop = module {
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
