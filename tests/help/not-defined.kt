// help: missing-binding: add a definition of `Prices`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single { Till(get()) }
    // after: single { Prices() }
}

fun main() {
    startKoin { modules(shop) }
}
