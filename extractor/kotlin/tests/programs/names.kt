package shop

import billing.Invoice
import billing.Prices as Tariff
import okhttp3.OkHttpClient
import stock.*

class Prices
class Shelf {
    class Label
    companion object {
        class Tag
    }

    val label: Label = TODO()
    //  ^ type: shop.Shelf.Label
    val tag: Tag = TODO()
    //  ^ type: shop.Shelf.Companion.Tag
}

val ownPackage: Prices = TODO()
//  ^ type: shop.Prices
val aliased: Tariff = TODO()
//  ^ type: billing.Prices
val importOutranksPackage: Invoice = TODO()
//  ^ type: billing.Invoice
val starred: Pallet = TODO()
//  ^ type: stock.Pallet
val packageOutranksStar: Shelf = TODO()
//  ^ type: shop.Shelf
val qualified: stock.Shelf? = null
//  ^ type: stock.Shelf?
val fromLibrary: OkHttpClient.Builder = TODO()
//  ^ type: okhttp3.OkHttpClient.Builder
val byDefault: MutableList<String> = TODO()
//  ^ type: kotlin.collections.List<kotlin.String>

typealias Index<T> = Map<String, T>
val expanded: Index<Prices> = TODO()
//  ^ type: kotlin.collections.Map<kotlin.String, shop.Prices>
val suspending: suspend (Prices) -> Int = TODO()
//  ^ type: kotlin.Function2<shop.Prices, kotlin.Int>

// FILE: Other.kt
package shop
class Invoice

// FILE: Billing.kt
package billing
class Prices
class Invoice

// FILE: Stock.kt
package stock
class Pallet
class Shelf
