package androidx.core.app

import android.content.Context

class NotificationManagerCompat {
    companion object {
        fun from(context: Context): NotificationManagerCompat
    }
}
