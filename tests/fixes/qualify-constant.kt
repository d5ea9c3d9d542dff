// A constant is named, not copied.
// fix: unsafe
// gives: get(named(EU))
// gives: import pricing.EU\nimport pricing.Prices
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
const val EU = "eu"

val pricing = module { single(named(EU)) { Prices() } }
