// help: missing-binding: pass `getOrNull()` for the parameter
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Prices
class Till(val prices: Prices?)

val shop = module {
    singleOf(::Till) // before
    // after: single { Till(getOrNull()) }
}

fun main() {
    startKoin { modules(shop) }
}
