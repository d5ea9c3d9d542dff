// A call site is fixed as a definition is.
// fix: unsafe
// gives: by inject(named("eu"))
package shop

import org.koin.core.component.*
import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices

class Screen : KoinComponent {
    val prices: Prices by inject()
}

val shop = module {
    single(named("eu")) { Prices() }
}

fun main() {
    startKoin { modules(shop) }
    Screen().prices
}
