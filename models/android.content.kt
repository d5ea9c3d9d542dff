package android.content

import android.content.pm.PackageManager
import android.content.res.AssetManager
import android.content.res.Resources
import android.net.Uri
import android.os.Bundle
import android.os.Parcelable
import java.io.File
import java.util.concurrent.Executor

@AllSupertypes
abstract class Context {
    val applicationContext: Context
    val assets: AssetManager
    val cacheDir: File
    val contentResolver: ContentResolver
    val filesDir: File
    val mainExecutor: Executor
    val noBackupFilesDir: File
    val packageManager: PackageManager
    val packageName: String
    val resources: Resources

    fun getSharedPreferences(name: String, mode: Int): SharedPreferences
    fun getString(vararg unlisted: Any?): String
}

@AllSupertypes
open class ContextWrapper(base: Context?) : Context() {
    val baseContext: Context
}

@AllSupertypes
interface ComponentCallbacks

@AllSupertypes
interface ComponentCallbacks2 : ComponentCallbacks

abstract class ContentProvider : ComponentCallbacks2 {
    val context: Context?
}

abstract class ContentResolver

open class Intent : Parcelable {
    constructor()
    constructor(packageContext: Context, cls: Class<*>)
    constructor(action: String, uri: Uri?)

    val extras: Bundle?

    fun getBooleanExtra(name: String, defaultValue: Boolean): Boolean
    fun getIntExtra(name: String, defaultValue: Int): Int
    fun getLongExtra(name: String, defaultValue: Long): Long
    fun getStringExtra(name: String): String?
}

interface SharedPreferences
