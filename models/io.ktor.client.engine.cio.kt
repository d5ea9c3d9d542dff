package io.ktor.client.engine.cio

import io.ktor.client.engine.HttpClientEngineFactory

object CIO : HttpClientEngineFactory<*>
