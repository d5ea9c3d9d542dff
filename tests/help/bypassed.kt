// help: bypassed-definition: remove the default
package shop

import org.koin.core.annotation.*
import org.koin.core.context.startKoin

@Single class Prices
@Single class Till(val prices: Prices = Prices()) // before
// after: @Single class Till(val prices: Prices)
@Module @ComponentScan class Shop

fun main() {
    startKoin { modules(Shop().module()) }
}
