package koinlint.driver

import org.koin.core.context.startKoin
import org.koin.core.definition.BeanDefinition
import org.koin.core.instance.InstanceFactory
import org.koin.core.parameter.ParametersHolder
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope
import org.koin.dsl.binds
import org.koin.dsl.module
import java.lang.reflect.Method

/** A fault, with the lambda of the definition that must be repaired for it, if one must. */
data class Failure(val fault: Fault, val lambda: Class<*>? = null)

/** Stands between Koin and a definition's lambda. Modules outlive a trial, so [trial] is set anew for each. */
class Watched(val factory: InstanceFactory<*>, val lambda: (Scope, ParametersHolder) -> Any?, var trial: Trial) :
    (Scope, ParametersHolder) -> Any? {
    val definition: BeanDefinition<*> = factory.beanDefinition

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
    private var trusted: Watched? = null
    private val application = startKoin {}
    private val koin = application.koin

    /** The first failure that no order of the requests avoids. */
    fun inBestOrder(): Failure? = start() ?: settle(program.requests().map(::call), withTheRest = true)

    /** The first failure when this request comes first. */
    fun alone(request: Method): Failure? = start() ?: settle(listOf(call(request)), withTheRest = false)

    /** The first failure when each eager single in turn comes first. Koin builds them in the order of a hash table. */
    fun eagerFirst(): Failure? {
        load()
        val eager = koin.entries().filter { koin.eagerFactories().any { eager -> eager === it.factory } }
        return eager.firstNotNullOfOrNull { entry ->
            koin.entries().forEach { it.factory.dropAll() }
            attempt { entry.request(koin.getScope("_root_")) }
        }
    }

    private fun call(request: Method): () -> Any? = { request.invoke(null, koin) }

    private fun load() {
        program.call("load", application)
        (koin.entries().map { it.factory } + koin.eagerFactories()).forEach(::watch)
        repairs.forEach { repair(it.fault) }
    }

    private fun start(): Failure? {
        load()
        val failure = attempt { koin.createEagerInstances() }
        program.call("openScopes", koin)
        return failure
    }

    /** A cached definition needs its parameters once only, so a request that fails is tried again after the others. */
    private fun settle(requests: List<() -> Any?>, withTheRest: Boolean): Failure? {
        pending += requests
        while (true) {
            val round = pending.toList().also { pending.clear() }
            val failed = round.mapNotNull { request -> attempt(request)?.let { request to it } }
            val isStuck = failed.size == round.size && pending.isEmpty()
            failed.mapTo(pending) { it.first }
            if (isStuck) pending += (if (withTheRest) nextUnrequested() else null) ?: return failed.firstOrNull()?.second
        }
    }

    /** A request for what has not run yet, consumers first. With no requester in sight, parameters are taken on trust. */
    private fun nextUnrequested(): (() -> Any?)? {
        fun Entry.isIdle() = (definition.definition as? Watched)?.let { it.lambda.javaClass !in entered } == true
        val entry = koin.entries().filter { it.isIdle() }.maxByOrNull { rank(it.definition) } ?: return null
        val watched = entry.definition.definition as Watched
        entered += watched.lambda.javaClass
        return {
            trusted = watched
            entry.request(koin.openScopes().single { it.scopeQualifier == entry.definition.scopeQualifier })
        }
    }

    /** The generator numbers a type after those that it needs. */
    private fun rank(definition: BeanDefinition<*>) = definition.primaryType.java.simpleName.filter(Char::isDigit)

    private fun attempt(request: () -> Any?): Failure? {
        building.clear()
        trusted = null
        koin.openScopes().forEach(::forgetParameters)
        val fault = classify(runCatching(request).exceptionOrNull() ?: return null)
        // A stand-in that cut a cycle must not stay cached for a definition that then failed.
        building.forEach { it.watched.factory.drop(it.scope) }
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
        val isTrusted = watched === trusted && building.isEmpty()
        val repaired = RepairedParameters(parameters) { isTrusted || Fault("parameter", it.name) in own }
        entered += lambda
        building += Frame(watched, scope, repaired)
        val instance = watched.lambda(scope, repaired)
        building.removeAt(building.lastIndex)
        if (instance != null && lazyOwners.add(lambda to scope)) lazyFields(instance).mapTo(pending) { { it.value } }
        return instance
    }

    private fun repair(fault: Fault) {
        if (fault.kind == "property") koin.setProperty(fault.subject, "")
        if (fault.kind != "missing") return
        val type = Class.forName(fault.subject)
        val qualifier = fault.qualifier.ifEmpty { null }?.let { named(it) }
        koin.loadModules(listOf(module { factory(qualifier) { standIn(listOf(type)) } binds arrayOf(type.kotlin) }))
    }

    private fun watch(factory: InstanceFactory<*>) {
        val definition = factory.beanDefinition
        val watched = definition.definition as? Watched ?: Watched(factory, definition.definition, this)
        BeanDefinition::class.java.getDeclaredField("definition").apply { isAccessible = true }.set(definition, watched)
        watched.trial = this
        factory.dropAll()
    }
}
