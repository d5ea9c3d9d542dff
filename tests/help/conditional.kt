// help: conditional-binding: define it in every arm
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Stamps(val count: Int)
class Till(val stamps: Stamps)

fun main(arguments: Array<String>) {
    val shop = module {
        if (arguments.isEmpty()) {
            single { Stamps(10) }
        // after: } else {
            // after: single { Stamps(0) }
        }
        single { Till(get()) }
    }
    startKoin { modules(shop) }
}
