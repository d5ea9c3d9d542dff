// Neither the start nor the call site can name the module. The module that gathers the others can.
// fix: unsafe
// gives: includes(pricing)\n    includes(basics)
package shop

import org.koin.core.context.startKoin
import pricing.Prices
import pricing.all

fun main() {
    startKoin { modules(all) }.koin.get<Prices>()
}

// FILE: Pricing.kt
package pricing

import org.koin.dsl.module

class Prices
class Basket

private val basics = module { single { Basket() } }
private val pricing = module { single { Prices() } }
val all = module {
    includes(basics)
}
