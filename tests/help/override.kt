// help: overridden-definition: mark this one `.override()`
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.override
import org.koin.dsl.module

class Prices

val basics = module { single { Prices() } }

val shop = module {
    single { Prices() } // before
    // after: single { Prices() }.override()
}

fun main() {
    startKoin { modules(basics, shop) }
}
