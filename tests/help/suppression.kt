// help: unused-suppression: remove it
// enable: unused-suppression
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

@Suppress("missing-binding") // before
class Prices

val shop = module {
    single { Prices() }
}

fun main() {
    startKoin { modules(shop) }
}
