// `dep` takes no argument.
// fix: none
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope
import org.koin.dsl.module

class Prices
class Till(val prices: Prices)

inline fun <reified T : Any> Scope.dep(): T = get()

val shop = module {
    single(named("eu")) { Prices() }
    single { Till(dep()) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
