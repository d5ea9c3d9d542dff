package com.russhwolf.settings.datastore

import androidx.datastore.core.DataStore
import androidx.datastore.preferences.core.Preferences
import com.russhwolf.settings.coroutines.FlowSettings

class DataStoreSettings(datastore: DataStore<Preferences>) : FlowSettings
