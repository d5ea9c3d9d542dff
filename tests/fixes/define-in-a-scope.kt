// The class lives as long as its consumer.
// fix: unsafe
// gives: scoped { Prices() }; scoped { Till(get()) }
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    scope(named("visit")) { scoped { Till(get()) } }
}

fun main() {
    startKoin { modules(shop) }.koin.createScope("first", named("visit")).get<Till>()
}
