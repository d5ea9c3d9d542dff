// The demo module would replace the real bank, and the check that says so is off.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)
class Bank(val isReal: Boolean)

val demo = module {
    single { Prices() }
    single { Bank(false) }
}
val shop = module {
    single { Till(get()) }
    single { Bank(true) }
}

fun main() {
    val application = startKoin {
        modules(shop)
    }
    application.koin.get<Till>()
}

// FILE: koinlint.toml
checks.overridden-definition = "off"
