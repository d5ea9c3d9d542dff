package shop

import org.koin.core.annotation.KoinApplication
import org.koin.plugin.module.dsl.startKoin
import shop.checkout.Checkout
import shop.pricing.pricingModule

@KoinApplication
object Shop

fun main() {
    val koin = startKoin<Shop> { modules(pricingModule) }.koin
    println(koin.get<Checkout>().receipt())
}
