// It may not name an internal property. The module that needs it may.
// fix: unsafe
// gives: includes(pricing)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

internal val pricing = module { single { Prices() } }
val shop = module {
    single { Till(get()) }
}

inline fun start(then: () -> Unit) = startKoin { modules(shop) }.also { then() }

fun main() {
    start { }.koin.get<Till>()
}
