// `Audit` gets null today.
// fix: unsafe
// gives: bind Taxes::class
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

class Audit(val taxes: Taxes?)

val shop = module {
    single { Vat() }
    single { Audit(getOrNull()) }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
