// help: missing-binding: ignore the default value
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Prices
class Till(val prices: Prices = Prices())

val shop = module {
    singleOf(::Till) // before
    // after: single { Till() }
}

fun main() {
    startKoin { modules(shop) }
}
