package shop

import androidx.lifecycle.ViewModel
import androidx.room.Dao
import org.koin.core.context.startKoin
import org.koin.core.module.dsl.viewModel
import org.koin.dsl.module

@Dao
interface Orders
class PriceDao
class OrderRepository(val orders: Orders)
class OrdersViewModel(val repository: OrderRepository, val orders: Orders) : ViewModel()
class PricesViewModel(val prices: PriceDao) : ViewModel()

val shopModule = module {
    single<Orders> { object : Orders {} }
    single { PriceDao() }
    single { OrderRepository(get()) }
    viewModel { OrdersViewModel(get(), get()) }
    //                                 ^^^^^ error: no-dao-in-view-model Orders
    factory { PricesViewModel(get()) }
    //                        ^^^^^ error: no-dao-in-view-model PriceDao
}

fun main() {
    startKoin { modules(shopModule) }
}
