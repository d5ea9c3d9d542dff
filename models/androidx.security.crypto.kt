package androidx.security.crypto

import android.content.SharedPreferences

class EncryptedSharedPreferences {
    companion object {
        fun create(vararg unlisted: Any?): SharedPreferences
    }
}
