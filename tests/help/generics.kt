// help: generic-collision: give each a qualifier
package shop

import org.koin.core.context.startKoin
import org.koin.core.qualifier.named
import org.koin.dsl.module

class Box<T>

val shop = module {
    single { Box<Int>() } // before
    single { Box<String>() } // before
    // after: single(named("numbers")) { Box<Int>() }
    // after: single(named("texts")) { Box<String>() }
}

fun main() {
    startKoin { modules(shop) }
}
