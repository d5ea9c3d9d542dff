// The module that scans the consumer includes the other.
// fix: unsafe
// gives: @Module(includes = [Pricing::class]) @ComponentScan class Shop
package shop

import org.koin.core.annotation.*
import org.koin.core.context.startKoin
import pricing.Prices

@Single class Till(val prices: Prices)
@Module @ComponentScan class Shop

fun main() {
    startKoin { modules(Shop().module()) }.koin.get<Till>()
}

// FILE: Pricing.kt
package pricing

import org.koin.core.annotation.*

@Single class Prices
@Module @ComponentScan class Pricing
