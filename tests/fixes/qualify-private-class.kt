// No other spelling means the same on every platform.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module
import pricing.Prices
import pricing.pricing

class Till(val prices: Prices)

val shop = module {
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop, pricing) }.koin.get<Till>()
}

// FILE: Pricing.kt
package pricing

import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
private class Europe

val pricing = module { single(named<Europe>()) { Prices() } }
