plugins {
    `java-gradle-plugin`
    checkstyle
}

repositories { mavenCentral() }

dependencies { compileOnly("org.jetbrains.kotlin:kotlin-stdlib:$embeddedKotlinVersion") }

gradlePlugin {
    plugins.register("standIn") {
        id = "com.android.application"
        implementationClass = "standin.AndroidStandIn"
    }
}

checkstyle {
    configDirectory = file("../../../config/checkstyle")
    maxWarnings = 0
}
