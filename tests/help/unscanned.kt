// help: unscanned-definition: scan `shop`
package shop

import org.koin.core.annotation.*
import org.koin.core.context.startKoin

@Single class Prices
@Module class Shop // before
// after: @Module @ComponentScan("shop") class Shop

fun main() {
    startKoin { modules(Shop().module()) }
}
