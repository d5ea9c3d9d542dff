package koinlint.driver

import org.koin.core.Koin
import org.koin.core.context.startKoin
import org.koin.core.context.stopKoin

private const val DEPTH = 8

/** Tells what each request and each key of random programs gives, if it works. A job is the class of a program's file. */
fun main(arguments: Array<String>) = answerJobs(arguments.single()) { job ->
    val program = Class.forName(job.single())
    val requests = program.requests().associate { it.name to { koin: Koin -> it.invoke(null, koin) } }
    val keys = withContainer(program) { koin -> koin.entries().map { it.index } }.associateWith { index -> requestFor(index) }
    (requests + keys).mapNotNull { (name, request) ->
        val answer = withContainer(program) { koin -> runCatching { describe(request(koin), DEPTH) }.getOrNull() }
        // A `Lazy` that throws when it is read does not work either.
        answer?.takeUnless { Regex("""lazy (?!seed)""") in it }?.let { Fault("seen", "$name gives $it") }
    }
}

private fun requestFor(index: String) = { koin: Koin ->
    val entry = koin.entries().single { it.index == index }
    entry.request(koin.openScopes().single { it.scopeQualifier == entry.definition.scopeQualifier })
}

/** Modules outlive a container, so what their singles hold is dropped first. */
private fun <T> withContainer(program: Class<*>, work: (Koin) -> T): T {
    val application = startKoin {}
    program.call("load", application)
    application.koin.entries().forEach { it.factory.dropAll() }
    program.call("openScopes", application.koin)
    return work(application.koin).also { stopKoin() }
}
