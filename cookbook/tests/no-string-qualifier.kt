package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.named
import org.koin.core.module.dsl.singleOf
import org.koin.core.qualifier.named
import org.koin.dsl.module

const val SWISS = "ch"

class Prices
class Checkout(val european: Prices, val swiss: Prices)

val shopModule = module {
    single(named("eu")) { Prices() } // <- warning: no-string-qualifier "`eu`"
    singleOf(::Prices) { named("uk") } // <- warning: no-string-qualifier "`uk`"
    single(named(SWISS)) { Prices() }
    single { Checkout(get(named("eu")), get(named(SWISS))) }
    //                ^^^ warning: no-string-qualifier "`eu`"
}

fun main() {
    startKoin { modules(shopModule) }
}
