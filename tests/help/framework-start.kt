// help: unchecked-project: list its modules as an `extra-application`
// FILE: koinlint.toml
// after: [extra-application.shop]
// after: sources = "."
// after: modules = ["shop.shop"]
// FILE: Shop.kt
package shop

import org.koin.dsl.module
import vendor.Launcher

class Prices

val shop = module { single { Prices() } }

fun main() = Launcher.run(shop)
