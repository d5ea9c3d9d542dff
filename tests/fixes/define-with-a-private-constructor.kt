// Nothing outside the class can construct it.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Prices private constructor()
class Till(val prices: Prices)

val shop = module {
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
