package io.ktor.client.engine.darwin

import io.ktor.client.engine.HttpClientEngineFactory

object Darwin : HttpClientEngineFactory<*>
