package retrofit2.converter.gson

import com.google.gson.Gson
import retrofit2.Converter

class GsonConverterFactory : Converter.Factory() {
    companion object {
        fun create(): GsonConverterFactory
        fun create(gson: Gson): GsonConverterFactory
    }
}
