package io.ktor.serialization.kotlinx.json

import kotlinx.serialization.json.Json

// Its receiver is that of a lambda, whose type is not modelled.
fun json(json: Json = default, vararg unlisted: Any?)
