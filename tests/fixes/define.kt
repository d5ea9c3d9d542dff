// Defaults are kept, and each other parameter is looked up.
// fix: unsafe
// gives: single { Prices(rates = get(), audit = getOrNull()) }\n    single { Till(get()) }
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Rates
interface Audit
class Prices(val rates: Rates, val digits: Int = 2, val audit: Audit?)
class Till(val prices: Prices)

val shop = module {
    single { Rates() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
