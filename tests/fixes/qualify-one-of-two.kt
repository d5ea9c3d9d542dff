// Either could be meant.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("eu")) { Prices() }
    single(named("us")) { Prices() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
