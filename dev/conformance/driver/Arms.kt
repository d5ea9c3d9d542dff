package koinlint.driver

import org.koin.core.context.stopKoin
import java.net.URLClassLoader

private const val ARMS = 3

/** Loads the classes of a program's package again, so that their properties are initialized again. */
private class Reloader(private val program: Class<*>) :
    URLClassLoader(arrayOf(program.protectionDomain.codeSource.location), program.classLoader) {
    override fun loadClass(name: String, resolve: Boolean): Class<*> {
        if (!name.startsWith("${program.packageName}.")) return super.loadClass(name, resolve)
        return findLoadedClass(name) ?: findClass(name)
    }
}

/** What a program's `main` throws, for each value of the system property that decides its conditions. */
fun faultsInEachArm(program: Class<*>): List<Fault> = (0..<ARMS).mapNotNull { arm ->
    System.setProperty("arm", "$arm")
    val thrown = Reloader(program).use { runCatching { it.loadClass(program.name).getMethod("main").invoke(null) } }
    stopKoin()
    thrown.exceptionOrNull()?.let(::classify)
}.distinct()
