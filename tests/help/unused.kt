// help: unused-definition: delete it
// enable: unused-definition
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices
class Legacy

val shop = module {
    single { Prices() }
    single { Legacy() } // before
}

fun main() {
    startKoin { modules(shop) }.koin.get<Prices>()
}
