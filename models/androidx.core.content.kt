package androidx.core.content

import android.content.Context
import java.util.concurrent.Executor

inline fun <reified T : Any> Context.getSystemService(): T?

class ContextCompat {
    companion object {
        fun getMainExecutor(context: Context): Executor
    }
}
