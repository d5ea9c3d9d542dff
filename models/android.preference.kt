package android.preference

import android.content.Context
import android.content.SharedPreferences

class PreferenceManager {
    companion object {
        fun getDefaultSharedPreferences(context: Context): SharedPreferences
    }
}
