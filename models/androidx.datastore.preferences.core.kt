package androidx.datastore.preferences.core

import androidx.datastore.core.DataStore

abstract class Preferences

object PreferenceDataStoreFactory {
    fun create(vararg unlisted: Any?): DataStore<Preferences>
    fun createWithPath(vararg unlisted: Any?): DataStore<Preferences>
}
