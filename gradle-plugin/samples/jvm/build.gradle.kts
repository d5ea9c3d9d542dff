plugins {
    id("io.koinlint") version "0.1.0"
    kotlin("jvm") version "2.3.20" apply false
    id("com.google.devtools.ksp") version "2.3.6" apply false
}

allprojects {
    group = "shop"
    version = "1.0"
    layout.buildDirectory = rootDir.resolve("made/$name")
}
