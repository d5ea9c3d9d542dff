package retrofit2.converter.moshi

import com.squareup.moshi.Moshi
import retrofit2.Converter

class MoshiConverterFactory : Converter.Factory() {
    companion object {
        fun create(): MoshiConverterFactory
        fun create(moshi: Moshi): MoshiConverterFactory
    }
}
