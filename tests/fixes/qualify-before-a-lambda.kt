// The call has no parentheses yet.
// fix: unsafe
// gives: get(named("eu")) { parametersOf(1) }
package shop

import org.koin.core.context.startKoin
import org.koin.core.parameter.parametersOf
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Prices(val year: Int)
class Till(val prices: Prices)

val shop = module {
    factory(named("eu")) { Prices(it.get()) }
    single { Till(get { parametersOf(1) }) }
}

fun main() {
    startKoin { modules(shop) }.koin.get<Till>()
}
