// The file of the definition cannot name `Taxes`.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module
import pricing.Vat

val shop = module {
    single { Vat() }
}

fun main() {
    startKoin { modules(shop, pricing.tills) }.koin.get<pricing.Till>()
}

// FILE: Pricing.kt
package pricing

import org.koin.dsl.module

private interface Taxes
class Vat : Taxes
class Till(val taxes: Any)

val tills = module { single { Till(get<Taxes>()) } }
