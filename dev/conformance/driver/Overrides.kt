package koinlint.driver

import org.koin.core.KoinApplication
import org.koin.core.logger.Level
import org.koin.core.logger.Logger

private class OverrideLog : Logger(Level.WARNING) {
    private val index = Regex("""override index '([^:]+):""")
    val types = mutableSetOf<String>()

    override fun display(level: Level, msg: String) {
        index.find(msg)?.let { types += it.groupValues[1] }
    }
}

/** The override that the program's policy refuses, if any, and the others that its exception hides. */
fun overridesOf(program: Class<*>): List<Fault> {
    val strict = KoinApplication.init().also { program.call("policy", it) }
    val refusal = runCatching { program.call("load", strict) }.exceptionOrNull() ?: return emptyList()
    val log = OverrideLog()
    program.call("load", KoinApplication.init().logger(log))
    return log.types.map { Fault("swept-override", it) } + classify(refusal)
}
