package koinlint.driver

import org.koin.core.Koin
import org.koin.core.context.GlobalContext
import org.koin.core.context.startKoin
import org.koin.core.definition.BeanDefinition
import org.koin.core.parameter.ParametersHolder
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope
import org.koin.dsl.binds
import org.koin.dsl.module

/** A fault, with the lambda of the definition that must be repaired for it, if one must. */
data class Failure(val fault: Fault, val lambda: Class<*>? = null)

/** Stands between Koin and a definition's lambda. Modules outlive a trial, so [trial] is set anew for each. */
class Watched(val definition: BeanDefinition<*>, val lambda: (Scope, ParametersHolder) -> Any?, var trial: Trial) :
    (Scope, ParametersHolder) -> Any? {
    override fun invoke(scope: Scope, parameters: ParametersHolder) = trial.build(this, scope, parameters)
}

/** One run of a random program on a new container, with some of its faults repaired. */
class Trial(private val program: Class<*>, private val repairs: Set<Failure>) {
    private class Frame(val watched: Watched, val scope: Scope, val parameters: RepairedParameters)

    /** An exception leaves its frames here, for [attempt] to read. */
    private val building = ArrayList<Frame>()
    private val entered = HashSet<Class<*>>()
    private val lazyOwners = HashSet<Pair<Class<*>, Scope>>()
    private val pending = ArrayList<() -> Any?>()
    private var unrequested: Watched? = null

    /** The first failure that no order of the requests avoids. */
    fun run(): Failure? {
        val application = startKoin {}
        val koin = application.koin
        program.call("load", application)
        (koin.entries().map { it.definition } + koin.eagerDefinitions()).forEach(::watch)
        repairs.forEach { repair(koin, it.fault) }
        attempt { koin.createEagerInstances() }?.let { return it }
        program.call("openScopes", koin)
        program.methods.filter { it.name.startsWith("request") }.sortedBy { it.name }.mapTo(pending) { { it.invoke(null, koin) } }
        return settle() ?: requestTheRest(koin)
    }

    /** A cached definition needs its parameters once only, so a request that fails is tried again after the others. */
    private fun settle(): Failure? {
        while (pending.isNotEmpty()) {
            val requests = pending.toList().also { pending.clear() }
            val failed = requests.mapNotNull { request -> attempt(request)?.let { request to it } }
            if (failed.size == requests.size && pending.isEmpty()) return failed.first().second
            failed.mapTo(pending) { it.first }
        }
        return null
    }

    /** Requests what has not run yet, consumers first. With no requester in sight, parameters are taken on trust. */
    private fun requestTheRest(koin: Koin): Failure? {
        val loaded = koin.entries().filter { it.definition.definition is Watched }
        for (entry in loaded.sortedByDescending { rank(it.definition) }) {
            val watched = watch(entry.definition)
            if (watched.lambda.javaClass in entered) continue
            unrequested = watched
            pending += { entry.request(koin.openScopes().single { it.scopeQualifier == entry.definition.scopeQualifier }) }
            settle()?.let { return it }
        }
        return null
    }

    /** The generator numbers a type after those that it needs. */
    private fun rank(definition: BeanDefinition<*>) = definition.primaryType.java.simpleName.filter(Char::isDigit)

    private fun attempt(request: () -> Any?): Failure? {
        building.clear()
        GlobalContext.get().openScopes().forEach(::forgetParameters)
        val fault = classify(runCatching(request).exceptionOrNull() ?: return null)
        val last = building.lastOrNull() ?: return Failure(fault)
        return when (fault.kind) {
            "parameter", "cast" -> Failure(Fault("parameter", last.parameters.lastRead?.name.orEmpty()), last.watched.lambda.javaClass)
            "cycle" -> overflowingCycle()
            else -> Failure(fault)
        }
    }

    /** Older releases leave the parameters of a failed request on the scope, where the next request would find them. */
    private fun forgetParameters(scope: Scope) = Scope::class.java.declaredFields
        .filter { it.trySetAccessible() }
        .forEach { (it.get(scope) as? ThreadLocal<*>)?.remove() }

    /** The frames at the ends of the stack may lie outside the cycle, so this starts from the middle. */
    private fun overflowingCycle(): Failure {
        val rest = building.drop(building.size / 2)
        val first = rest.first()
        val ring = rest.drop(1).takeWhile { it.watched !== first.watched || it.scope !== first.scope } + first
        val types = ring.map { it.watched.definition.primaryType.java.name }.toSortedSet()
        return Failure(Fault("cycle", types.joinToString(" ")), ring.map { it.watched.lambda.javaClass }.minBy { it.name })
    }

    fun build(watched: Watched, scope: Scope, parameters: ParametersHolder): Any? {
        val lambda = watched.lambda.javaClass
        val own = repairs.filter { it.lambda == lambda }.map { it.fault }
        if (own.any { it.kind == "cycle" } && building.any { it.watched === watched && it.scope === scope }) {
            return standIn((watched.definition.secondaryTypes + watched.definition.primaryType).map { it.java })
        }
        val trusted = watched === unrequested && building.isEmpty()
        val repaired = RepairedParameters(parameters) { trusted || Fault("parameter", it.name) in own }
        entered += lambda
        building += Frame(watched, scope, repaired)
        val instance = watched.lambda(scope, repaired)
        building.removeAt(building.lastIndex)
        if (instance != null && lazyOwners.add(lambda to scope)) lazyFields(instance).mapTo(pending) { { it.value } }
        return instance
    }

    private fun repair(koin: Koin, fault: Fault) {
        if (fault.kind == "property") koin.setProperty(fault.subject, "")
        if (fault.kind != "missing") return
        val type = Class.forName(fault.subject)
        val qualifier = fault.qualifier.ifEmpty { null }?.let { named(it) }
        koin.loadModules(listOf(module { factory(qualifier) { standIn(listOf(type)) } binds arrayOf(type.kotlin) }))
    }

    private fun watch(definition: BeanDefinition<*>): Watched {
        val watched = definition.definition as? Watched ?: Watched(definition, definition.definition, this)
        BeanDefinition::class.java.getDeclaredField("definition").apply { isAccessible = true }.set(definition, watched)
        return watched.also { it.trial = this }
    }
}
