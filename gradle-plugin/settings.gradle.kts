rootProject.name = "koinlint-gradle-plugin"
