// One letter is missing.
// fix: unsafe
// gives: get(named("wholesale"))
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("wholesale")) { Prices() }
    single { Till(get(named("wholsale"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
