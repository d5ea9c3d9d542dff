package koinlint.driver

import org.koin.core.context.stopKoin

/** Finds all the faults of random programs. A job is the class of a program's file. */
fun main(arguments: Array<String>) = answerJobs(arguments.single()) { faultsOf(Class.forName(it.single())) }

/**
 * One exception hides the next, so each is repaired and the program runs again, until it runs clean. The faults are
 * the repairs that it cannot then do without.
 */
private fun faultsOf(program: Class<*>): List<Fault> {
    fun failureWith(repairs: Set<Failure>) = Trial(program, repairs).run().also { stopKoin() }

    val repairs = mutableSetOf<Failure>()
    while (true) {
        val failure = failureWith(repairs) ?: break
        if (!repairs.add(failure)) return listOf(Fault("other", "cannot repair ${failure.fault}"))
    }
    for (repair in repairs.toList()) {
        if (failureWith(repairs - repair) == null) repairs -= repair
    }
    return repairs.map { it.fault } + overridesOf(program)
}
