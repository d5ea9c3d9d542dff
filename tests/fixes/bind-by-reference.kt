// A constructor reference is bound in the same way.
// fix: safe
// gives: singleOf(::Vat) bind Taxes::class
package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

val shop = module {
    singleOf(::Vat)
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
