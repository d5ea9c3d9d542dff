plugins {
    kotlin("jvm")
    id("io.koinlint")
    application
}

dependencies {
    implementation(project(":checkout"))
}

application { mainClass = "shop.ShopKt" }
