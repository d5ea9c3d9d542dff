package android.view

import android.content.Context
import android.content.ContextWrapper

open class ContextThemeWrapper : ContextWrapper(null)

open class View {
    val context: Context
}
