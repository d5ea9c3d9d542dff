// help: ignored-parameters: make it a `factory`
package shop

import org.koin.core.context.startKoin
import org.koin.core.parameter.parametersOf
import org.koin.dsl.module

class Receipt(val customer: String)

val shop = module {
    single { (customer: String) -> Receipt(customer) } // before
    // after: factory { (customer: String) -> Receipt(customer) }
}

fun main() {
    val koin = startKoin { modules(shop) }.koin
    koin.get<Receipt> { parametersOf("first") }
    koin.get<Receipt> { parametersOf("second") }
}
