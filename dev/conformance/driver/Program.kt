package koinlint.driver

import java.lang.reflect.Method

/** Calls a top-level function of a random program. */
fun Class<*>.call(name: String, vararg arguments: Any): Any? = methods.single { it.name == name }.invoke(null, *arguments)

fun Class<*>.requests(): List<Method> = methods.filter { it.name.startsWith("request") }.sortedBy { it.name }
