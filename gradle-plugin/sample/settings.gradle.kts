pluginManagement {
    includeBuild("..")
    repositories { mavenCentral() }
}

dependencyResolutionManagement {
    repositories { mavenCentral() }
}

rootProject.name = "shop"

include(":app", ":checkout", ":pricing")
