plugins {
    java
    checkstyle
}

repositories { mavenCentral() }

dependencies {
    testImplementation("org.eclipse.lsp4j:org.eclipse.lsp4j:1.0.0")
    testImplementation("junit:junit:4.13.2")
}

checkstyle {
    configDirectory = file("../../gradle-plugin/config/checkstyle")
    maxWarnings = 0
}

tasks.test {
    systemProperty("checkout", file("../..").path)
    testLogging.setExceptionFormat("full")
    outputs.upToDateWhen { false }
}
