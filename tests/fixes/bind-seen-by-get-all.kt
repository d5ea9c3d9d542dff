// The list of `Audit` is empty today.
// fix: unsafe
// gives: bind Taxes::class
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

class Audit(val all: List<Taxes>)

val shop = module {
    single { Vat() }
    single { Audit(getAll()) }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
