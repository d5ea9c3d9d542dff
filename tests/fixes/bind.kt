// One class has the type, so nothing is chosen.
// fix: safe
// gives: single { Vat() } bind Taxes::class
// gives: import org.koin.core.context.startKoin\nimport org.koin.dsl.bind\nimport org.koin.dsl.module
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

val shop = module {
    single { Till(get()) }
    single { Vat() }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
