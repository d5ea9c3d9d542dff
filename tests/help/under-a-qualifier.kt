// help: missing-binding: under the qualifier `eu`
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("eu")) { Prices() }
    single { Till(get()) } // before
    // after: single { Till(get(named("eu"))) }
}

fun main() {
    startKoin { modules(shop) }
}
