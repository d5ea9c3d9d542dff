plugins {
    kotlin("jvm")
    id("io.koinlint")
    application
}

dependencies {
    implementation(project(":checkout"))
    testImplementation("junit:junit:4.13.2")
}

application { mainClass = "shop.ShopKt" }
