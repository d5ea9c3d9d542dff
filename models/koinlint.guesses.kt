package koinlint.guesses

import android.content.ContentResolver
import android.content.Context
import android.content.SharedPreferences
import android.content.pm.PackageManager
import java.io.File
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.ExecutorCoroutineDispatcher
import retrofit2.Converter

// What a member of this name usually gives, where its receiver's type is unknown or has no model. Each is a guess.
interface UnknownReceiver {
    val applicationContext: Context
    val baseContext: Context
    val cacheDir: File
    val contentResolver: ContentResolver
    val filesDir: File
    val packageManager: PackageManager
    val packageName: String
    val viewModelScope: CoroutineScope

    fun asConverterFactory(): Converter.Factory
    fun asCoroutineDispatcher(): ExecutorCoroutineDispatcher
    fun format(): String
    fun getApplicationContext(): Context
    fun getBoolean(): Boolean
    fun getBooleanExtra(): Boolean
    fun getInt(): Int
    fun getIntExtra(): Int
    fun getLong(): Long
    fun getLongExtra(): Long
    fun getSharedPreferences(): SharedPreferences
    fun getString(): String
    fun getStringExtra(): String
    fun requireContext(): Context
}

// What a library's parameter of this name usually takes.
fun unknownFunction(appContext: Context, applicationContext: Context, context: Context, coroutineScope: CoroutineScope)
