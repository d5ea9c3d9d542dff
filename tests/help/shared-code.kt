// help: unused-shared-code: load their modules
// FILE: settings.gradle.kts
include(":kit", ":full", ":lite")
// FILE: kit/build.gradle.kts
plugins { kotlin("jvm") }
// FILE: kit/src/main/kotlin/Kit.kt
package kit

import org.koin.core.component.KoinComponent
import org.koin.core.component.inject

class Printer
class Scanner

val devices = org.koin.dsl.module { single { Printer() }; single { Scanner() } }

class PrintDialog : KoinComponent {
    val printer: Printer by inject()
}

class ScanDialog : KoinComponent {
    val scanner: Scanner by inject()
}
// FILE: full/build.gradle.kts
plugins { kotlin("jvm"); application }
dependencies { implementation(project(":kit")) }
// FILE: full/src/main/kotlin/Full.kt
package full

import kit.*
import org.koin.core.context.startKoin

fun main() {
    startKoin { modules(devices) }
}
// FILE: lite/build.gradle.kts
plugins { kotlin("jvm"); application }
dependencies { implementation(project(":kit")) }
// FILE: lite/src/main/kotlin/Lite.kt
package lite

import org.koin.core.context.startKoin

fun main() {
    startKoin { } // before
    // after: startKoin { modules(kit.devices) }
}
