// The plugin's DSL.
package shop.dsl

import org.koin.core.annotation.Named
import org.koin.dsl.bind
import org.koin.dsl.module
import org.koin.plugin.module.dsl.create
import org.koin.plugin.module.dsl.factory
import org.koin.plugin.module.dsl.single
import shop.model.Ledger

interface Billing

class CardBilling(val ledger: Ledger) : Billing

@Named("paper copy")
class Invoice

class Stamp

fun stamp() = Stamp()

val billingModule = module {
    single<CardBilling>() bind Billing::class // removed: shop.dsl.Billing
    factory<Invoice>() // removed: shop.dsl.Invoice
    single { create(::stamp) } // removed: shop.dsl.Stamp
}

val includingModule = module { includes(billingModule) }
