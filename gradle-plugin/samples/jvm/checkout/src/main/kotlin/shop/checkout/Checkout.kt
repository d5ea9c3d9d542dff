package shop.checkout

import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.Configuration
import org.koin.core.annotation.Module
import org.koin.core.annotation.Single
import shop.pricing.Prices

@Module
@Configuration
@ComponentScan
class CheckoutModule

@Single
class Checkout(
    private val prices: Prices,
) {
    fun receipt() = "Total: ${prices.total()}"
}
