package coil

import android.content.Context
import okhttp3.Call

interface ImageLoader {
    class Builder(context: Context) {
        fun callFactory(initializer: () -> Call.Factory): Builder
    }
}

fun ImageLoader(context: Context): ImageLoader
