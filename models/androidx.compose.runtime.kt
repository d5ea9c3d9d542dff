package androidx.compose.runtime

import kotlinx.coroutines.CoroutineScope

abstract class CompositionLocal<T> {
    val current: T
}

abstract class ProvidableCompositionLocal<T> : CompositionLocal<T>() {
    infix fun provides(value: T): ProvidedValue<T>
}

class ProvidedValue<T>

fun <T> compositionLocalOf(policy: Any? = default, defaultFactory: () -> T): ProvidableCompositionLocal<T>
fun <T> staticCompositionLocalOf(defaultFactory: () -> T): ProvidableCompositionLocal<T>
fun rememberCoroutineScope(vararg unlisted: Any?): CoroutineScope
