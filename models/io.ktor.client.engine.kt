package io.ktor.client.engine

interface HttpClientEngine

interface HttpClientEngineFactory<T> {
    fun create(vararg unlisted: Any?): HttpClientEngine
}
