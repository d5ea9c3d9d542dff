// `bind` needs a supertype of the declared type.
// fix: safe
// gives: single<Rate> { Vat() } binds arrayOf(Taxes::class)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Rate
interface Taxes
class Vat : Taxes, Rate
class Till(val taxes: Taxes)

val shop = module {
    single<Rate> { Vat() }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
