package com.chuckerteam.chucker.api

import android.content.Context
import okhttp3.Interceptor

class ChuckerCollector(context: Context, vararg unlisted: Any?)

class ChuckerInterceptor(context: Context, vararg unlisted: Any?) : Interceptor {
    class Builder(context: Context) {
        fun collector(collector: ChuckerCollector): Builder
    }
}
