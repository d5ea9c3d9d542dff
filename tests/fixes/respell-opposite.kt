// Two letters turn the meaning round.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

val shop = module {
    single(named("encryptKey")) { Prices() }
    single { Till(get(named("decryptKey"))) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
