// FILE: settings.gradle.kts
include(":app", ":feature:cart", ":feature:prices:api", ":feature:prices:impl")

// FILE: app/build.gradle.kts
plugins { kotlin("jvm") }
dependencies {
    implementation(project(":feature:cart"))
    implementation(project(":feature:prices:impl"))
}

// FILE: app/src/main/kotlin/Main.kt
import org.koin.core.context.startKoin

fun main() {
    startKoin { modules(cartModule, pricesModule) }
}

// FILE: feature/prices/api/build.gradle.kts
plugins { kotlin("jvm") }

// FILE: feature/prices/api/src/main/kotlin/Prices.kt
interface Prices

// FILE: feature/prices/impl/build.gradle.kts
plugins { kotlin("jvm") }
dependencies { api(project(":feature:prices:api")) }

// FILE: feature/prices/impl/src/main/kotlin/PricesModule.kt
import org.koin.dsl.module

class PriceCache
class CachedPrices(val cache: PriceCache) : Prices

val pricesModule = module {
    single { PriceCache() }
    single<Prices> { CachedPrices(get()) }
}

// FILE: feature/cart/build.gradle.kts
plugins { kotlin("jvm") }
dependencies { implementation(project(":feature:prices:impl")) }

// FILE: feature/cart/src/main/kotlin/CartModule.kt
import org.koin.dsl.module

class Cart(val prices: Prices, val cache: PriceCache)

val cartModule = module {
    single { Cart(get(), get()) }
    //                   ^^^^^ warning: independent-features PriceCache "`cart` depends"
}
