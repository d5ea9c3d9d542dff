// A configuration module with functions and a scan.
package shop.catalog

import jakarta.inject.Inject
import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.Configuration
import org.koin.core.annotation.Factory
import org.koin.core.annotation.InjectedParam
import org.koin.core.annotation.Module
import org.koin.core.annotation.Named
import org.koin.core.annotation.Scope
import org.koin.core.annotation.Scoped
import org.koin.core.annotation.Single
import shop.model.Currency
import shop.model.Locale
import shop.model.Printer
import shop.model.Tracker

@Configuration // removed: shop.catalog.Products
@Module(includes = [PriceModule::class])
@ComponentScan
class CatalogModule

@Module
class PriceModule {
    @Single // removed: shop.catalog.Prices
    @Named("eu-west.1$")
    fun prices(currency: Currency) = Prices(currency)
}

class Prices(val currency: Currency)

class Unprovided

interface Products

interface Plugin

@Single
class ProductList(
    @Named("eu-west.1$") val prices: Prices,
    val locale: Lazy<Locale>,
    val plugins: List<Plugin>,
    val absent: Unprovided?,
    val defaulted: Unprovided = Unprovided(),
) : Products

@Factory
class Receipt(@InjectedParam val number: Int, val printer: Printer)

class Session

@Scope(Session::class)
@Scoped // removed: shop.catalog.Basket
class Basket(val products: Products)

class Audit @Inject constructor(val tracker: Tracker)

class Rate

@Single // removed: shop.catalog.Rate
@Named("low")
fun lowRate() = Rate()

@Single
@Named("high")
fun highRate() = Rate()

class Banner

@Factory // removed: shop.catalog.Banner
fun banner() = Banner()
