package io.ktor.util.logging

// As on the JVM.
typealias Logger = org.slf4j.Logger
