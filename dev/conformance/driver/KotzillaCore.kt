package io.kotzilla.sdk

/** Stands in for Kotzilla's SDK, which reports to a server. It prints what is traced. */
class KotzillaCore {
    fun <T> trace(label: String, stacktrace: Boolean, block: () -> T): T = block().also { println("$label $stacktrace gives $it") }

    suspend fun <T> suspendTrace(label: String, stacktrace: Boolean, block: suspend () -> T): T {
        val result = block()
        println("$label $stacktrace resumes with $result")
        return result
    }

    companion object {
        fun getDefaultInstance() = KotzillaCore()
    }
}
