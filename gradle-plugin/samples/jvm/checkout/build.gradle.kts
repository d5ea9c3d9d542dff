plugins {
    kotlin("jvm")
    id("com.google.devtools.ksp")
    id("io.koinlint")
    `maven-publish`
}

dependencies {
    api(project(":pricing"))
    api("io.insert-koin:koin-annotations:4.2.2")
    implementation("com.squareup.moshi:moshi:1.15.2")
    ksp("com.squareup.moshi:moshi-kotlin-codegen:1.15.2")
}

koinlint { exportHints = true }

java { withSourcesJar() }

publishing {
    publications.register<MavenPublication>("library") { from(components["java"]) }
    repositories.maven(layout.buildDirectory.dir("published"))
}
