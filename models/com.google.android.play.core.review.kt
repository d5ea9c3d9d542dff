package com.google.android.play.core.review

import android.content.Context

class ReviewManagerFactory {
    companion object {
        fun create(context: Context): ReviewManager
    }
}

interface ReviewManager
