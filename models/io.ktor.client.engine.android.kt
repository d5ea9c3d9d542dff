package io.ktor.client.engine.android

import io.ktor.client.engine.HttpClientEngineFactory

object Android : HttpClientEngineFactory<*>
