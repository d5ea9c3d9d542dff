// help: missing-binding: pass `inject()` for the parameter
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Prices
class Till(val prices: Lazy<Prices>)

val shop = module {
    single { Prices() }
    singleOf(::Till) // before
    // after: single { Till(inject()) }
}

fun main() {
    startKoin { modules(shop) }
}
