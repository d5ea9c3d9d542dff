package io.ktor.client

import io.ktor.client.engine.HttpClientEngine

class HttpClient {
    fun config(vararg unlisted: Any?): HttpClient
}

fun HttpClient(engine: HttpClientEngine, vararg unlisted: Any?): HttpClient
