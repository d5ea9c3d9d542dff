pluginManagement {
    repositories {
        maven(providers.gradleProperty("koinlint.repository").getOrElse("../../../target/dist/maven"))
        mavenCentral()
    }
}

dependencyResolutionManagement {
    repositories { mavenCentral() }
}

rootProject.name = "phone"

include(":app")
