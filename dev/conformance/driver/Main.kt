@file:OptIn(KoinInternalApi::class, KoinExperimentalAPI::class)

package koinlint.driver

import org.koin.core.Koin
import org.koin.core.annotation.KoinExperimentalAPI
import org.koin.core.annotation.KoinInternalApi
import org.koin.core.context.GlobalContext
import org.koin.core.context.stopKoin
import org.koin.dsl.module
import org.koin.test.verify.verify
import java.io.File
import java.net.URLClassLoader

/** Runs programs by their `main`. A job is a main class, then its class path. */
fun main(arguments: Array<String>) = answerJobs(arguments.single()) { job ->
    val paths = job.drop(1).map { File(it).toURI().toURL() }
    URLClassLoader(paths.toTypedArray(), Fault::class.java.classLoader).use { loader ->
        val program = runCatching { loader.loadClass(job[0]) }.getOrElse { return@use listOf(classify(it)) }
        val thrown = runCatching { program.getMethod("main", Array<String>::class.java).invoke(null, arrayOf<String>()) }
        val afterwards = GlobalContext.getOrNull()?.let { verification(it) + callSites(program, it) + sweep(it) }.orEmpty()
        stopKoin()
        listOfNotNull(thrown.exceptionOrNull()?.let(::classify)) + afterwards
    }
}

/** What Koin's `verify()` says of the definitions that the program loaded. */
private fun verification(koin: Koin): List<Fault> {
    val loaded = module { mappings.putAll(koin.instanceRegistry.instances) }
    return listOfNotNull(runCatching { loaded.verify() }.exceptionOrNull()?.let { Fault("verify", it.javaClass.simpleName) })
}

/** A `main` can show one faulty call site only. A program shows more in functions that take the container. */
private fun callSites(program: Class<*>, koin: Koin): List<Fault> = program.methods
    .filter { it.parameterTypes.toList() == listOf(Koin::class.java) }
    .mapNotNull { runCatching { it.invoke(null, koin) }.exceptionOrNull()?.let(::classify) }

/** Requests every loaded definition in its own scope, and reads the lazy values of what comes back. */
private fun sweep(koin: Koin): List<Fault> = koin.entries().mapNotNull { entry ->
    val home = entry.definition.scopeQualifier
    val scope = koin.openScopes().firstOrNull { it.scopeQualifier == home } ?: koin.createScope(home.value, home)
    val thrown = runCatching { entry.request(scope)?.let(::lazyFields)?.forEach { it.value } }.exceptionOrNull()
    thrown?.let(::classify)?.let { it.copy(kind = "swept-${it.kind}") }
}
