plugins {
    `java-gradle-plugin`
    `maven-publish`
    checkstyle
}

group = "io.koinlint"
version = "0.1.0"

repositories { mavenCentral() }

gradlePlugin {
    plugins.register("koinlint") {
        id = "io.koinlint"
        implementationClass = "io.koinlint.gradle.KoinlintPlugin"
    }
}

tasks.compileJava {
    options.release = 17
    options.compilerArgs.addAll(listOf("-Xlint:all", "-Werror"))
}

checkstyle { maxWarnings = 0 }
