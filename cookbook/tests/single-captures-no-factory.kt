package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Clock
class Basket
class Checkout(val clock: Clock, val basket: Basket)
class Receipt(val basket: Basket)
class Till(val newBasket: () -> Basket)

val shopModule = module {
    single { Clock() }
    factory { Basket() }
    single { Checkout(get(), get()) }
    //                       ^^^^^ note: single-captures-no-factory "`Basket`"
    factory { Receipt(get()) }
    single { Till { get() } }
}

fun main() {
    startKoin { modules(shopModule) }
}
