package shop

import androidx.lifecycle.ViewModel
import org.koin.core.context.startKoin
import org.koin.core.module.dsl.viewModel
import org.koin.dsl.module

class Basket
class CartViewModel(val basket: Basket) : ViewModel()
class Badge(val cart: CartViewModel)
class Toolbar(val badge: Badge)

val shopModule = module {
    single { Basket() }
    viewModel { CartViewModel(get()) }
    factory { Badge(get()) }
    single { Toolbar(get()) } // <- error: single-reaches-no-view-model "`CartViewModel`"
}

fun main() {
    startKoin { modules(shopModule) }
}
