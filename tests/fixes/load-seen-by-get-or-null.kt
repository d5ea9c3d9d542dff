// `Audit` gets no `Discount` today.
// fix: unsafe
// gives: modules(shop, pricing)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

class Discount
class Audit(val discount: Discount?)

val pricing = module {
    single { Prices() }
    single { Discount() }
}
val shop = module {
    single { Till(get()) }
    single { Audit(getOrNull()) }
}

fun main() {
    val application = startKoin {
        modules(shop)
    }
    application.koin.get<Till>()
}
