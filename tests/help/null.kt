// help: null-definition: give a value in every case
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Discount(val percent: Int)
class Till(val discount: Discount)

val shop = module {
    single { if (System.getenv("SALE") != null) Discount(10) else null } // before
    // after: single { if (System.getenv("SALE") != null) Discount(10) else Discount(0) }
    single { Till(get()) }
}

fun main() {
    startKoin { modules(shop) }
}
