// Koin erases the type argument, so it needs no import.
// fix: unsafe
// gives: get(named<Zone<*>>())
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
class Europe
class Zone<T>

val pricing = module { single(named<Zone<Europe>>()) { Prices() } }
