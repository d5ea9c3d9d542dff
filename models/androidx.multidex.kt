package androidx.multidex

import android.app.Application

open class MultiDexApplication : Application()
