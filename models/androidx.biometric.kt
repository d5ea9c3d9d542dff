package androidx.biometric

import android.content.Context

class BiometricManager {
    companion object {
        fun from(context: Context): BiometricManager
    }
}
