package androidx.datastore

import android.content.Context
import androidx.datastore.core.DataStore
import kotlin.properties.ReadOnlyProperty

fun <T> dataStore(vararg unlisted: Any?): ReadOnlyProperty<Context, DataStore<T>>
