// help: parameter-mismatch: pass it with `{ parametersOf(…) }`
package shop

import org.koin.core.context.startKoin
import org.koin.core.parameter.parametersOf
import org.koin.dsl.module

class Receipt(val number: Int)

val shop = module {
    factory { (number: Int) -> Receipt(number) }
}

fun main() {
    val koin = startKoin { modules(shop) }.koin
    koin.get<Receipt>() // before
    // after: koin.get<Receipt> { parametersOf(7) }
}
