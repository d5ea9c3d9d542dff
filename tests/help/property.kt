// help: missing-property: set it with `properties(…)`
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Till(val name: String)

val shop = module {
    single { Till(getProperty("shop.name")) }
}

fun main() {
    startKoin {
        // after: properties(mapOf("shop.name" to "Corner"))
        modules(shop)
    }
}
