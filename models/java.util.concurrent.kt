package java.util.concurrent

interface Executor

interface ExecutorService : Executor

interface ScheduledExecutorService : ExecutorService

class Executors {
    companion object {
        fun newCachedThreadPool(vararg unlisted: Any?): ExecutorService
        fun newFixedThreadPool(vararg unlisted: Any?): ExecutorService
        fun newScheduledThreadPool(vararg unlisted: Any?): ScheduledExecutorService
        fun newSingleThreadExecutor(vararg unlisted: Any?): ExecutorService
        fun newSingleThreadScheduledExecutor(vararg unlisted: Any?): ScheduledExecutorService
    }
}
