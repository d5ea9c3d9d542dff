package retrofit2

import okhttp3.Call
import okhttp3.OkHttpClient

class Retrofit {
    class Builder {
        fun addCallAdapterFactory(factory: CallAdapter.Factory): Builder
        fun addConverterFactory(factory: Converter.Factory): Builder
        fun callFactory(factory: Call.Factory): Builder
        fun client(client: OkHttpClient): Builder
    }
}

interface CallAdapter<R, T> {
    abstract class Factory
}

interface Converter<F, T> {
    abstract class Factory
}
