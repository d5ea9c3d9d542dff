// A prefix turns the meaning round.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("authenticated")) { Prices() }
    single { Till(get(named("unauthenticated"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
