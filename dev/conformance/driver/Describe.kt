package koinlint.driver

import org.koin.core.scope.Scope
import java.lang.reflect.Modifier

/** An object with those that it holds, down to a depth. */
fun describe(value: Any?, depth: Int): String = when {
    value == null || value is String || value is Number || value is Boolean || value is Enum<*> -> value.toString()
    value is Scope -> "scope ${value.scopeQualifier.value}"
    value is Lazy<*> -> "lazy " + runCatching { describe(value.value, depth) }.getOrElse { classify(it).kind }
    value is Collection<*> -> value.map { describe(it, depth) }.sorted().toString()
    value is Function<*> || value.javaClass.isSynthetic -> "a function"
    depth == 0 -> value.javaClass.name
    else -> "${value.javaClass.name}(${describeFields(value, depth - 1)})"
}

private fun describeFields(value: Any, depth: Int): String = value.javaClass.declaredFields
    .filter { !Modifier.isStatic(it.modifiers) && it.trySetAccessible() }
    .joinToString { "${it.name} = ${describe(it.get(value), depth)}" }
