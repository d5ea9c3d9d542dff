package io.ktor.client.engine.js

import io.ktor.client.engine.HttpClientEngineFactory

object Js : HttpClientEngineFactory<*>
