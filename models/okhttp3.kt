package okhttp3

open class OkHttpClient : Call.Factory {
    fun newBuilder(): Builder

    class Builder {
        fun addInterceptor(interceptor: Interceptor): Builder
        fun addNetworkInterceptor(interceptor: Interceptor): Builder
        fun authenticator(authenticator: Authenticator): Builder
        fun cache(cache: Cache?): Builder
        fun certificatePinner(certificatePinner: CertificatePinner): Builder
        fun cookieJar(cookieJar: CookieJar): Builder
        fun dns(dns: Dns): Builder
    }
}

interface Authenticator

class Cache

interface Call {
    interface Factory
}

class CertificatePinner

interface CookieJar

interface Dns

interface Interceptor
