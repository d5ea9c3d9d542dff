// help: invalid-binding: implement `Taxes`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.binds
import org.koin.dsl.module

interface Taxes
class Vat // before
// after: class Vat : Taxes

val shop = module {
    single { Vat() } binds arrayOf(Taxes::class)
}

fun main() {
    startKoin { modules(shop) }
}
