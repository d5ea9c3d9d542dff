package shop.app

import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.KoinApplication
import org.koin.core.annotation.Module
import org.koin.core.annotation.Single
import org.koin.core.module.dsl.singleOf
import org.koin.core.parameter.parametersOf
import org.koin.core.qualifier.named
import org.koin.dsl.module
import org.koin.plugin.module.dsl.startKoin
import shop.catalog.*
import shop.dsl.*
import shop.model.*
import shop.screens.Contact
import shop.storage.Durable
import shop.storage.Store

@Module
@ComponentScan("shop.storage")
class StorageModule {
    @Single
    fun archive(@Durable store: Store) = Archive(store)
}

class Archive(val store: Store)

@KoinApplication(modules = [StorageModule::class])
object Shop

val platform = module {
    single<Clock> { object : Clock {} } // removed: shop.model.Clock
    single<Currency> { object : Currency {} } // removed: shop.model.Currency
    single<Locale> { object : Locale {} } // removed: shop.model.Locale
    single<Printer> { object : Printer {} } // removed: shop.model.Printer
    single<Tracker> { object : Tracker {} } // removed: shop.model.Tracker
    single<Ledger> { object : Ledger {} } // removed: shop.model.Ledger
    single<Mailer> { object : Mailer {} } // removed: shop.model.Mailer
    single<Ink>(named("red")) { object : Ink {} } // removed: shop.model.Ink
    single<Proxy> { object : Proxy {} } // removed: shop.model.Proxy
    single<Dns> { object : Dns {} } // removed: shop.model.Dns
    single<Socket> { object : Socket {} } // removed: shop.model.Socket
    single<Jar> { object : Cookies {} } // removed: shop.model.Cookies
    single { Http.Builder().proxy(get()).build() } // removed: shop.model.Http
    single { Resolver(get()) }
    singleOf(::Channel)
    single { browser(jar = get()) } // removed: shop.model.Browser
}

fun main() {
    val koin = startKoin<Shop> { modules(platform, includingModule) }.koin
    koin.get<Products>()
    koin.get<Archive>()
    koin.get<Receipt> { parametersOf(7) }
    koin.createScope<Session>().get<Basket>()
    koin.get<Rate>(named("low"))
    koin.get<Banner>()
    koin.get<Billing>()
    koin.get<Invoice>(named("paper copy"))
    koin.get<Stamp>()
    koin.get<Http>()
    koin.get<Browser>()
    Contact()
}
