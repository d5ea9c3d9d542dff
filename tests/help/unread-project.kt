// help: unchecked-project: or stop including them
// FILE: settings.gradle.kts
include(":app")
include(":pricing") // before
// FILE: app/build.gradle.kts
plugins { kotlin("jvm") }
dependencies {
    implementation(project(":pricing")) // before
}
// FILE: app/src/main/kotlin/Shop.kt
package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Till

fun main() {
    startKoin { modules(module { single { Till() } }) }.koin.get<Till>()
}
