// help: missing-artifact: add `koin-core-viewmodel`
// FILE: settings.gradle.kts
rootProject.name = "shop"

// FILE: build.gradle.kts
plugins { kotlin("jvm") }

dependencies {
    implementation("io.insert-koin:koin-core:4.2.2")
    implementation("io.insert-koin:koin-annotations:4.2.2")
    // after: implementation("io.insert-koin:koin-core-viewmodel:4.2.2")
}

// FILE: src/main/kotlin/Shop.kt
package shop

import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.KoinViewModel
import org.koin.core.annotation.Module

@KoinViewModel class Board
@Module @ComponentScan class Shop
