// help: low-coverage: what would settle each
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module
import payments.Client
import payments.Gateway

val shop = module {
    single { Gateway() }
    single { Client(get()) } // before
    // after: single { Client(get<Gateway>()) }
}

fun main() {
    startKoin { modules(shop) }
}
