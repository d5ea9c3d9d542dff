package com.russhwolf.settings

import android.content.SharedPreferences

interface Settings

interface ObservableSettings : Settings

class SharedPreferencesSettings(delegate: SharedPreferences, vararg unlisted: Any?) : ObservableSettings

class AndroidSettings(delegate: SharedPreferences, commit: Boolean = default) : ObservableSettings

class AppleSettings : ObservableSettings

class NSUserDefaultsSettings : ObservableSettings

class PreferencesSettings : ObservableSettings

fun Settings(): Settings
