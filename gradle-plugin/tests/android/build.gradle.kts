plugins {
    id("io.koinlint") version "0.1.0"
}
