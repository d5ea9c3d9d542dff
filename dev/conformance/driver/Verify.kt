@file:OptIn(KoinExperimentalAPI::class, KoinInternalApi::class)

package koinlint.driver

import org.koin.core.annotation.KoinExperimentalAPI
import org.koin.core.annotation.KoinInternalApi
import org.koin.core.context.GlobalContext
import org.koin.dsl.module
import org.koin.test.verify.verify

/** For the benchmark: runs a main class, and then nothing but `verify()` on what it loaded. */
fun main(arguments: Array<String>) {
    Class.forName(arguments.single()).getMethod("main").invoke(null)
    val instances = GlobalContext.get().instanceRegistry.instances
    check(instances.isNotEmpty()) { "the program loaded no definition" }
    module { mappings.putAll(instances) }.verify()
}
