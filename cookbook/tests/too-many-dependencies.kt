package shop

import org.koin.core.context.startKoin
import org.koin.core.module.dsl.singleOf
import org.koin.dsl.module

class Part
class Ten(a: Part, b: Part, c: Part, d: Part, e: Part, f: Part, g: Part, h: Part, i: Part, j: Part)
class Eleven(a: Part, b: Part, c: Part, d: Part, e: Part, f: Part, g: Part, h: Part, i: Part, j: Part, k: Part)

val shopModule = module {
    singleOf(::Part)
    singleOf(::Ten)
    singleOf(::Eleven) // <- warning: too-many-dependencies "11 dependencies"
}

fun main() {
    startKoin { modules(shopModule) }
}
