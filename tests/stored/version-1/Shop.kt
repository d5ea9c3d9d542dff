package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices
class Session
class Locale
class Checkout(val prices: Prices, val session: Session, val locale: Locale)
class Hen(val egg: Egg)
class Egg(val hen: Hen)
class Label

val shop = module {
    single { Checkout(get(named("eu")), get(), get()) }
    single { Hen(get()) }
    single { Egg(get()) }
}

val labels = module { single { Label() } }

val spare = module { factory { Label() } }

fun main() {
    startKoin { modules(shop) }
}
