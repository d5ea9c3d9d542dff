package androidx.datastore.core

interface DataStore<T>

object DataStoreFactory {
    fun <T> create(vararg unlisted: Any?): DataStore<T>
}
