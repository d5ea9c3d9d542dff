package android.app

import android.content.ComponentCallbacks2
import android.content.Context
import android.content.ContextWrapper
import android.content.Intent
import android.view.ContextThemeWrapper

@AllSupertypes
open class Application : ContextWrapper(null), ComponentCallbacks2

open class Activity : ContextThemeWrapper(), ComponentCallbacks2 {
    val application: Application
    val intent: Intent
}

abstract class Service : ContextWrapper(null), ComponentCallbacks2 {
    val application: Application
}

abstract class IntentService : Service()

class NotificationManager

class PendingIntent {
    companion object {
        fun getActivity(context: Context, vararg unlisted: Any?): PendingIntent
        fun getBroadcast(context: Context, vararg unlisted: Any?): PendingIntent
        fun getService(context: Context, vararg unlisted: Any?): PendingIntent
    }
}
