// help: unsafe-create: pass that function to `create`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module
import org.koin.plugin.module.dsl.create

class Prices
// after: fun prices(): Prices { println("pricing"); return Prices() }

val shop = module {
    single { println("pricing"); create(::Prices) } // before
    // after: single { create(::prices) }
}

fun main() {
    startKoin { modules(shop) }
}
