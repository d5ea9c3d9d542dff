// help: unreadable-source: finish or fix it
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices

val shop = module {
    single { Pri(, = } // before
    // after: single { Prices() }
}

fun main() {
    startKoin { modules(shop) }
}
