package koinlint.driver

import org.koin.core.Koin
import org.koin.core.context.GlobalContext
import org.koin.core.context.stopKoin
import org.koin.core.parameter.parametersOf
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope
import java.io.ByteArrayOutputStream
import java.io.File
import java.io.PrintStream
import java.net.URLClassLoader

private const val DEPTH = 3

/** Runs programs by their `main`, and tells all that can be seen of them. A job is a main class, then its class path. */
fun main(arguments: Array<String>) = answerJobs(arguments.single()) { job ->
    val paths = job.drop(1).map { File(it).toURI().toURL() }
    URLClassLoader(paths.toTypedArray(), Fault::class.java.classLoader).use { loader ->
        val printed = ByteArrayOutputStream()
        System.setOut(PrintStream(printed))
        val run = runCatching { loader.loadClass(job[0]).getMethod("main", Array<String>::class.java).invoke(null, arrayOf<String>()) }
        val seen =
            printed.toString().lines().filter { it.isNotEmpty() }.mapIndexed { number, line -> "prints $number $line" } +
                listOfNotNull(run.exceptionOrNull()?.let { "throws ${classify(it)}" }) +
                GlobalContext.getOrNull()?.let { registrations(it, run.isSuccess) }.orEmpty()
        stopKoin()
        seen.map { Fault("seen", it.replace(Regex("""\s"""), " ")) }
    }
}

/** Each key with the kind of its definition, and the object that a request for it gives. */
private fun registrations(koin: Koin, hasStarted: Boolean): List<String> {
    // Koin builds eager singles in no fixed order, so what a failed start has built says nothing.
    val eager = koin.entries().filter { hasStarted && it.factory.isCreated() }.map { it.index }
    return koin.entries().map { entry ->
        val home = entry.definition.scopeQualifier
        val scope = koin.openScopes().firstOrNull { it.scopeQualifier == home } ?: koin.createScope(home.value, home)
        val made = runCatching { describe(request(entry, scope), DEPTH) }.getOrElse { classify(it).kind }
        "key ${entry.index} is a ${entry.definition.kind}, built: ${entry.index in eager}, of $made"
    }
}

/** Passes a number, which is what random programs take as an injected parameter. */
private fun request(entry: Entry, scope: Scope): Any? {
    val types = entry.definition.secondaryTypes + entry.definition.primaryType
    val type = types.first { entry.index.startsWith("${it.java.name}:") }
    return scope.get(type, entry.definition.qualifier?.let { named(it.value) }) { parametersOf(7L) }
}
