package koinlint.driver

import org.koin.core.parameter.ParametersHolder
import sun.misc.Unsafe
import java.lang.reflect.Proxy
import kotlin.reflect.KClass

private val unsafe =
    Unsafe::class.java
        .getDeclaredField("theUnsafe")
        .apply { isAccessible = true }
        .get(null) as Unsafe

/** An object of these types, made without running any of the program's code. */
fun standIn(types: List<Class<*>>): Any = types.firstOrNull { !it.isInterface }?.let(unsafe::allocateInstance)
    ?: Proxy.newProxyInstance(types.first().classLoader, types.distinct().toTypedArray()) { _, _, _ -> null }

/** The real parameters, with stand-ins for those that are [excused]. */
class RepairedParameters(private val real: ParametersHolder, private val excused: (Class<*>) -> Boolean) : ParametersHolder() {
    /** The type that was read last, which a failed cast does not name. */
    var lastRead: Class<*>? = null

    @Suppress("UNCHECKED_CAST")
    private fun <T> read(type: Class<*>, fromReal: () -> T): T {
        lastRead = type
        return if (excused(type)) standIn(listOf(type)) as T else fromReal()
    }

    override fun <T> elementAt(i: Int, clazz: KClass<*>): T = read(clazz.java) { real.elementAt(i, clazz) }

    override fun <T> getOrNull(clazz: KClass<*>): T? = read(clazz.java) { real.getOrNull(clazz) }
}
