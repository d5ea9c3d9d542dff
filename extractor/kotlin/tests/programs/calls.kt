class Prices
class Basket(val prices: Prices) {
    fun total() = 1L
    companion object {
        operator fun invoke(text: String) = text
    }
}

fun load(id: Int) = Prices()
fun load(name: String, cached: Boolean = true) = Basket(Prices())
fun Basket.total(tax: Int) = "with tax"

val byArgumentType = load("eu")
//  ^ type: Basket
val byOtherType = load(1)
//  ^ type: Prices
val byName = load(cached = false, name = "eu").prices
//  ^ type: Prices
val member = load("eu").total()
//  ^ type: kotlin.Long
val extension = load("eu").total(20)
//  ^ value: with tax
val companion = Basket("text")
//  ^ value: text
val scoped = Prices().let { Basket(it) }.apply { total() }
//  ^ type: Basket
val delegated by lazy { Prices() }
//  ^ type: Prices
val javaGetter = Legacy().basket
//  ^ type: Basket
val undeclared = missing()
//  ^ type: unknown

// FILE: Legacy.java
class Legacy {
    Basket getBasket() { return null; }
}
