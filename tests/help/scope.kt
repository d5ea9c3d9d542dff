// help: scope-mismatch: move its consumer into the scope
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single { Till(get()) } // before
    scope(named("visit")) {
        scoped { Prices() }
        // after: scoped { Till(get()) }
    }
}

fun main() {
    startKoin { modules(shop) }
}
