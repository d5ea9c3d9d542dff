plugins {
    kotlin("jvm")
    id("io.koinlint")
}

dependencies {
    api("io.insert-koin:koin-core:4.2.2")
    api("com.squareup.okio:okio:3.9.0")
}

koinlint { exportHints = true }
