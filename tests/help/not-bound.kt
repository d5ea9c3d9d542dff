// help: missing-binding: add `bind Prices::class`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.bind
import org.koin.dsl.module

interface Prices
class Retail : Prices
class Till(val prices: Prices)

val shop = module {
    single { Till(get()) }
    single { Retail() } // before
    // after: single { Retail() } bind Prices::class
}

fun main() {
    startKoin { modules(shop) }
}
