package android.accounts

import android.content.Context

class AccountManager {
    companion object {
        fun get(context: Context): AccountManager
    }
}
