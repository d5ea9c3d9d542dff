package shop

import org.koin.core.annotation.KoinApplication
import org.koin.plugin.module.dsl.startKoin
import shop.checkout.ReceiptWriter
import shop.checkout.receiptModule
import shop.pricing.pricingModule

@KoinApplication
object Shop

fun main() {
    val koin = startKoin<Shop> { modules(pricingModule, receiptModule) }.koin
    println(koin.get<ReceiptWriter>().json())
}
