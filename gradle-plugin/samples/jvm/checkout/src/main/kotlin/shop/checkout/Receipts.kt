package shop.checkout

import com.squareup.moshi.JsonClass
import com.squareup.moshi.Moshi
import org.koin.dsl.module
import org.koin.plugin.module.dsl.single

@JsonClass(generateAdapter = true)
class Receipt(
    val text: String,
)

class ReceiptWriter(
    private val checkout: Checkout,
) {
    fun json(): String = ReceiptJsonAdapter(Moshi.Builder().build()).toJson(Receipt(checkout.receipt()))
}

val receiptModule = module { single<ReceiptWriter>() }
