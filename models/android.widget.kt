package android.widget

import android.content.Context

open class Toast {
    companion object {
        fun makeText(context: Context, vararg unlisted: Any?): Toast
    }
}
