package io.ktor.client.engine.okhttp

import io.ktor.client.engine.HttpClientEngineFactory

object OkHttp : HttpClientEngineFactory<*>
