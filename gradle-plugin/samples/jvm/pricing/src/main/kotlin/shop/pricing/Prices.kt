package shop.pricing

import okio.Buffer
import okio.ByteString.Companion.encodeUtf8
import org.koin.dsl.module

class Prices(
    private val list: okio.ByteString,
) {
    fun total() = list.utf8().split(",").sumOf(String::toInt)
}

val pricingModule =
    module {
        single { Buffer().write("30,12".encodeUtf8()).readByteString() }
        single { Prices(get()) }
    }
