// Only the module that needs it can name it.
// fix: unsafe
// gives: includes(pricing)\n    single { Till(get()) }
package shop

import org.koin.core.context.startKoin
import pricing.Till
import pricing.shop

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}

// FILE: Pricing.kt
package pricing

import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

private val pricing = module { single { Prices() } }
val shop = module {
    single { Till(get()) }
}
