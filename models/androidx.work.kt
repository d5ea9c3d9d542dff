package androidx.work

import android.content.Context

abstract class ListenableWorker(appContext: Context, workerParams: WorkerParameters) {
    val applicationContext: Context
}

abstract class Worker(context: Context, workerParams: WorkerParameters) : ListenableWorker(context, workerParams)

abstract class CoroutineWorker(appContext: Context, params: WorkerParameters) : ListenableWorker(appContext, params)

class WorkerParameters

abstract class WorkManager {
    companion object {
        fun getInstance(context: Context): WorkManager
    }
}

abstract class WorkerFactory
