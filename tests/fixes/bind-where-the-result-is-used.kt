// The function must still return a `KoinDefinition<Vat>`.
// fix: safe
// gives: single { Vat() }.also { it bind Taxes::class }
package shop

import org.koin.core.context.startKoin
import org.koin.core.definition.KoinDefinition
import org.koin.core.module.Module
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

fun Module.vat(): KoinDefinition<Vat> = single { Vat() }

val shop = module {
    vat()
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
