// This `inject` takes no argument either.
// fix: none
package shop

import org.koin.core.context.GlobalContext
import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices

inline fun <reified T : Any> inject(): T = GlobalContext.get().get()

val shop = module {
    single(named("eu")) { Prices() }
}

fun main() {
    startKoin { modules(shop) }
    inject<Prices>()
}
