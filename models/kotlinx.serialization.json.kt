package kotlinx.serialization.json

import kotlinx.serialization.modules.SerializersModule

sealed class Json

class JsonBuilder {
    var serializersModule: SerializersModule
}

fun Json(from: Json = default, builderAction: JsonBuilder.() -> Unit): Json
