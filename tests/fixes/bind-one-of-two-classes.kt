// The class that is not defined may be the one that was meant.
// fix: unsafe
// gives: bind Taxes::class
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

class SalesTax : Taxes

val shop = module {
    single { Vat() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
