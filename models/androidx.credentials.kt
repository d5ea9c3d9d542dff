package androidx.credentials

import android.content.Context

interface CredentialManager {
    companion object {
        fun create(context: Context): CredentialManager
    }
}
