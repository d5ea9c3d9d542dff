plugins {
    kotlin("jvm")
    id("io.koinlint")
}

dependencies {
    api(project(":pricing"))
    api("io.insert-koin:koin-annotations:4.2.2")
}
