// `bind` takes no definition of a nullable type.
// fix: safe
// gives: binds arrayOf(Taxes::class)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Taxes
class Vat : Taxes
class Till(val taxes: Taxes)

fun vat(): Vat? = Vat()

val shop = module {
    single { vat() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
