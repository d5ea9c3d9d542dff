// help: missing-scope: create it first
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Basket
class Till(val basket: Basket)

val shop = module {
    scope(named("visit")) { scoped { Basket() } }
    factory { Till(getScope("today").get()) }
}

fun main() {
    val koin = startKoin { modules(shop) }.koin
    // after: koin.createScope("today", named("visit"))
    koin.get<Till>()
}
