package android.text.format

import android.content.Context

class DateFormat {
    companion object {
        fun getDateFormat(context: Context): java.text.DateFormat
        fun getTimeFormat(context: Context): java.text.DateFormat
        fun is24HourFormat(context: Context): Boolean
    }
}

class Formatter {
    companion object {
        fun formatFileSize(context: Context, sizeBytes: Long): String
        fun formatShortFileSize(context: Context, sizeBytes: Long): String
    }
}
