package koinlint.driver

import java.io.File

/** What Koin threw, and the class, key or property that it was about. */
data class Fault(val kind: String, val subject: String = "", val qualifier: String = "")

private val missingKey = Regex("""No definition found for type '([^']+)'(?: and qualifier '(?:q:')?([^']+)')?""")
private val typeOfParameter = Regex("""for type '([^']+)'""")
private val overriddenType = Regex(""" at ([^:\s]+):""")
private val propertyName = Regex("""Property '([^']+)'""")
private val alreadyStarted =
    setOf("KoinApplicationAlreadyStartedException", "KoinAppAlreadyStartedException", "ApplicationAlreadyStartedException")

/** Goes by the exception's name, because Koin's releases do not share these classes. */
fun classify(thrown: Throwable): Fault {
    val cause = generateSequence(thrown) { it.cause }.last()
    val message = cause.message.orEmpty()

    fun Regex.group(index: Int) = find(message)?.groupValues?.get(index).orEmpty()
    return when (cause.javaClass.simpleName) {
        "NoDefinitionFoundException", "NoBeanDefFoundException" -> Fault("missing", missingKey.group(1), missingKey.group(2))
        "NoParameterFoundException", "DefinitionParameterException" -> Fault("parameter", typeOfParameter.group(1))
        "DefinitionOverrideException" -> Fault("override", overriddenType.group(1))
        "MissingPropertyException" -> Fault("property", propertyName.group(1))
        "StackOverflowError" -> Fault("cycle")
        "ClassCastException" -> Fault("cast")
        "NullPointerException" -> Fault("null-pointer", message)
        "ScopeNotCreatedException" -> Fault("no-scope")
        in alreadyStarted -> Fault("started-twice")
        "IllegalStateException" if "KoinApplication has not been started" in message -> Fault("not-started")
        "IllegalStateException" if "Single instance created couldn't return value" in message -> Fault("null-single")
        else -> Fault("other", cause.toString().replace(Regex("""\s+"""), " "))
    }
}

/** Answers each line of the file `jobs` with lines in the file `faults`. A small stack makes overflows cheap. */
fun answerJobs(folder: String, answer: (List<String>) -> Collection<Fault>) {
    val work = {
        val lines =
            File(folder, "jobs").readLines().flatMapIndexed { index, job ->
                answer(job.split('\t')).map { "$index\t${it.kind}\t${it.subject}\t${it.qualifier}\n" }
            }
        File(folder, "faults").writeText(lines.joinToString(""))
    }
    val worker = Thread(null, work, "jobs", 256 * 1024L)
    worker.start()
    worker.join()
    System.exit(if (File(folder, "faults").exists()) 0 else 1)
}
