// The wrapper returns nothing to bind.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.Module
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

inline fun <reified T : Any> Module.service(noinline make: () -> T) {
    single { make() }
}

val shop = module {
    service { Vat() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
