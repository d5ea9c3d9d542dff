// It would still be null when it is included.
// fix: none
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

val shop = module {
    single { Till(get()) }
}
private val pricing = module { single { Prices() } }
