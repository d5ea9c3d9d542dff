plugins {
    id("com.android.application")
    id("io.koinlint")
}

android {
    productFlavors {
        create("free")
        create("paid")
    }
}

dependencies {
    "paidImplementation"("com.squareup.okio:okio-jvm:3.9.0")
}
