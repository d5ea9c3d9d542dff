// help: missing-binding: pass `getAll()` for the parameter
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Prices
class Till(val prices: List<Prices>)

val shop = module {
    single { Prices() }
    singleOf(::Till) // before
    // after: single { Till(getAll()) }
}

fun main() {
    startKoin { modules(shop) }
}
