package com.google.firebase.analytics

import android.content.Context

class FirebaseAnalytics {
    companion object {
        fun getInstance(context: Context): FirebaseAnalytics
    }
}
