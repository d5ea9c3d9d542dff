@file:OptIn(KoinInternalApi::class)

package koinlint.driver

import org.koin.core.Koin
import org.koin.core.annotation.KoinInternalApi
import org.koin.core.definition.BeanDefinition
import org.koin.core.instance.InstanceFactory
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope

/** A key in a running container, with the definition that won it. */
class Entry(val index: String, val factory: InstanceFactory<*>) {
    val definition: BeanDefinition<*> = factory.beanDefinition
    private val type = index.substringBefore(':')
    private val qualifier = index.substringAfter(':').substringBefore(':')

    fun request(scope: Scope): Any? {
        val types = definition.secondaryTypes + definition.primaryType
        return scope.get(types.first { it.java.name == type }, qualifier.ifEmpty { null }?.let { named(it) })
    }
}

fun Koin.entries(): List<Entry> = instanceRegistry.instances.toSortedMap().map { Entry(it.key, it.value) }

/** The definitions that wait to be built at the start. One that has lost all of its keys may be among them. */
fun Koin.eagerFactories(): List<InstanceFactory<*>> {
    val field = instanceRegistry.javaClass.getDeclaredField("eagerInstances").apply { isAccessible = true }
    return (field.get(instanceRegistry) as Map<*, *>).values.filterIsInstance<InstanceFactory<*>>()
}

/** The root, and each scope that the program has opened. */
fun Koin.openScopes(): List<Scope> {
    val field = scopeRegistry.javaClass.getDeclaredField("_scopes").apply { isAccessible = true }
    return (field.get(scopeRegistry) as Map<*, *>).values.filterIsInstance<Scope>()
}

fun lazyFields(instance: Any): List<Lazy<*>> = instance.javaClass.declaredFields
    .filter { it.type == Lazy::class.java && it.trySetAccessible() }
    .mapNotNull { it.get(instance) as Lazy<*>? }
