// The scan that finds the consumer finds the class too.
// fix: unsafe
// gives: @Single\nclass Prices
package shop

import org.koin.core.annotation.*
import org.koin.core.context.startKoin

class Prices
@Single class Till(val prices: Prices)
@Module @ComponentScan class Shop

fun main() {
    startKoin { modules(Shop().module()) }.koin.get<Till>()
}
