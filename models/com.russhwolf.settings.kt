package com.russhwolf.settings

import android.content.SharedPreferences

interface Settings

interface ObservableSettings : Settings

class SharedPreferencesSettings(delegate: SharedPreferences, vararg unlisted: Any?) : ObservableSettings

fun Settings(): Settings
