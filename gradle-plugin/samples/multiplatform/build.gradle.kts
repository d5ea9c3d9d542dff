plugins {
    id("io.koinlint") version "0.1.0"
    kotlin("multiplatform") version "2.3.20" apply false
}
