package shop

import org.junit.Assert.assertEquals
import org.junit.Test
import org.koin.dsl.module
import org.koin.plugin.module.dsl.koinApplication
import org.koin.plugin.module.dsl.single
import shop.checkout.Checkout
import shop.pricing.pricingModule

class Customer(
    val checkout: Checkout,
)

class ShopTest {
    @Test
    fun aCustomerGetsAReceipt() {
        val koin = koinApplication<Shop> { modules(pricingModule, module { single<Customer>() }) }.koin
        assertEquals("Total: 42", koin.get<Customer>().checkout.receipt())
    }
}
