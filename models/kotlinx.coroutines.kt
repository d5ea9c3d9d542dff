package kotlinx.coroutines

import java.util.concurrent.ExecutorService
import kotlin.coroutines.CoroutineContext

interface CoroutineScope

object GlobalScope : CoroutineScope

abstract class CoroutineDispatcher : CoroutineContext {
    fun limitedParallelism(vararg unlisted: Any?): CoroutineDispatcher
}

abstract class MainCoroutineDispatcher : CoroutineDispatcher() {
    val immediate: MainCoroutineDispatcher
}

abstract class ExecutorCoroutineDispatcher : CoroutineDispatcher()

object Dispatchers {
    val Default: CoroutineDispatcher
    val IO: CoroutineDispatcher
    val Main: MainCoroutineDispatcher
    val Unconfined: CoroutineDispatcher
}

interface Job : CoroutineContext

interface CompletableJob : Job

fun CoroutineScope(context: CoroutineContext): CoroutineScope
fun MainScope(): CoroutineScope
fun Job(parent: Job? = null): CompletableJob
fun SupervisorJob(parent: Job? = null): CompletableJob
fun ExecutorService.asCoroutineDispatcher(): ExecutorCoroutineDispatcher
