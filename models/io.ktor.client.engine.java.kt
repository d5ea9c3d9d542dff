package io.ktor.client.engine.java

import io.ktor.client.engine.HttpClientEngineFactory

object Java : HttpClientEngineFactory<*>
