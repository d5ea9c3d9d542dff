// A second `bind` would not compile, since the first widens the type.
// fix: safe
// gives: bind Rate::class binds arrayOf(Taxes::class)
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.bind
import org.koin.dsl.module

interface Rate
interface Taxes
class Vat : Taxes, Rate
class Till(val taxes: Taxes)

val shop = module {
    single { Vat() } bind Rate::class
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
