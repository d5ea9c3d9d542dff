// help: unloaded-module: add it to `modules(…)` or `includes(…)`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till

val pricing = module { single { Prices() } }

val shop = module {
    // after: includes(pricing)
    single { Till() }
}

fun main() {
    startKoin { modules(shop) }
}
