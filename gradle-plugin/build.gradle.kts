plugins {
    `java-gradle-plugin`
    `maven-publish`
    checkstyle
}

group = "io.koinlint"
version = file("../Cargo.toml").readLines().first { it.startsWith("version = ") }.split('"')[1]

repositories { mavenCentral() }

dependencies {
    // Gradle brings it along. The Android plugin's API takes one of its function types.
    compileOnly("org.jetbrains.kotlin:kotlin-stdlib:$embeddedKotlinVersion")
}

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

tasks.processResources {
    inputs.property("version", version)
    expand("version" to version)
}

checkstyle { maxWarnings = 0 }

// `scripts/release` passes a folder of binaries, each named CLASSIFIER.exe.
providers.gradleProperty("binaries").orNull?.let { folder ->
    publishing {
        publications.register<MavenPublication>("binaries") {
            artifactId = "koinlint"
            pom.packaging = "pom"
            fileTree(folder).forEach { binary -> artifact(binary) { classifier = binary.nameWithoutExtension } }
        }
        repositories.maven("../target/dist/maven")
    }
}
