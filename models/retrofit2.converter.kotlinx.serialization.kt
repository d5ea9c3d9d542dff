package retrofit2.converter.kotlinx.serialization

import kotlinx.serialization.json.Json
import retrofit2.Converter

fun Json.asConverterFactory(vararg unlisted: Any?): Converter.Factory
