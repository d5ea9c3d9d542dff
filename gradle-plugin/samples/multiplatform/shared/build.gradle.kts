@file:OptIn(org.jetbrains.kotlin.gradle.ExperimentalKotlinGradlePluginApi::class)

plugins {
    kotlin("multiplatform")
    id("io.koinlint")
    `maven-publish`
}

group = "notes"
version = "1.0"

kotlin {
    jvm("desktop") { mainRun { mainClass = "notes.MainKt" } }
    js { nodejs() }

    sourceSets {
        commonMain.dependencies {
            api("io.insert-koin:koin-core:4.2.2")
            api("io.insert-koin:koin-annotations:4.2.0")
        }
        commonTest.dependencies { implementation(kotlin("test")) }
        named("desktopMain") { dependencies { implementation("com.squareup.okio:okio:3.9.0") } }
    }
}

publishing { repositories.maven(layout.buildDirectory.dir("published")) }
