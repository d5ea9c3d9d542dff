package koinlint.driver

import org.jetbrains.kotlin.cli.common.ExitCode
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler
import java.io.File
import java.io.PrintStream

/** Runs many compilations in one warm JVM. Each argument is a folder with the file `arguments`, one to a line. */
fun main(folders: Array<String>) {
    System.setProperty("kotlin.environment.keepalive", "true")
    for (folder in folders) {
        val arguments = File(folder, "arguments").readLines().toTypedArray()
        val exit = PrintStream(File(folder, "messages")).use { K2JVMCompiler().exec(it, *arguments) }
        File(folder, "succeeded").writeText((exit == ExitCode.OK).toString())
    }
    System.exit(0)
}
