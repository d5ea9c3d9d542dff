// The annotation goes before the modifiers.
// fix: unsafe
// gives: class Till(@Named("eu") private val prices
package shop

import org.koin.core.annotation.*
import org.koin.core.context.startKoin

@Single @Named("eu") class Prices
@Single class Till(private val prices: Prices)
@Module @ComponentScan class Shop

fun main() {
    startKoin { modules(Shop().module()) }.koin.get<Till>()
}
