package koinlint.driver

import org.koin.core.context.stopKoin

/** Finds all the faults of random programs. A job is the class of a program's file. One with no `load` is run by its `main`. */
fun main(arguments: Array<String>) = answerJobs(arguments.single()) { job ->
    val program = Class.forName(job.single(), false, Fault::class.java.classLoader)
    if (program.methods.any { it.name == "load" }) faultsOf(program) else faultsInEachArm(program)
}

/** The faults that no order of the requests avoids when all others are repaired, and as `swept` the rest that some order meets. */
private fun faultsOf(program: Class<*>): List<Fault> {
    val inBestOrder = { repairs: Set<Failure> -> Trial(program, repairs).inBestOrder().also { stopKoin() } }
    val metTogether = repairsFor(inBestOrder)
    val metAlone = program.requests().flatMap { request -> repairsFor { Trial(program, it).alone(request).also { stopKoin() } } }
    val met = metTogether + metAlone + repairsFor { Trial(program, it).eagerFirst().also { stopKoin() } }
    val needed = metTogether.filter { it.fault.kind == "other" || inBestOrder(met - it) != null }.toSet()
    return needed.map { it.fault } + (met - needed).map { it.fault.copy(kind = "swept-${it.fault.kind}") } + overridesOf(program)
}

/** One exception hides the next, so each is repaired and the program runs again, until it runs clean. */
private fun repairsFor(run: (Set<Failure>) -> Failure?): Set<Failure> {
    val repairs = mutableSetOf<Failure>()
    while (true) {
        val failure = run(repairs) ?: return repairs
        if (!repairs.add(failure)) return setOf(Failure(Fault("other", "cannot repair ${failure.fault}")))
    }
}
