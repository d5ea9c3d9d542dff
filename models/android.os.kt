package android.os

@AllSupertypes
interface Parcelable

open class BaseBundle {
    fun getBoolean(key: String?, vararg unlisted: Any?): Boolean
    fun getInt(key: String?, vararg unlisted: Any?): Int
    fun getLong(key: String?, vararg unlisted: Any?): Long
    fun getString(key: String?, vararg unlisted: Any?): String?
}

class Bundle : BaseBundle(), Parcelable
