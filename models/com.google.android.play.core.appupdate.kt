package com.google.android.play.core.appupdate

import android.content.Context

class AppUpdateManagerFactory {
    companion object {
        fun create(context: Context): AppUpdateManager
    }
}

interface AppUpdateManager
