// A comment with carets says what must be reported above it. Any other finding fails the test.

// FILE: Shop.kt
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module
import shop.legacy.OldPrices

class Basket
class Checkout(val basket: Basket, val prices: OldPrices)

val shopModule = module {
    single { Basket() }
    single { OldPrices() }
    single { Checkout(get(), get()) }
    //                       ^^^^^ error: no-legacy-dependency OldPrices
}

fun main() {
    startKoin { modules(shopModule) }
}

// FILE: OldPrices.kt
package shop.legacy

class OldPrices
