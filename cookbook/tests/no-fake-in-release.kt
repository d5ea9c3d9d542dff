// FILE: settings.gradle.kts
include(":app")

// FILE: app/build.gradle.kts
plugins { id("com.android.application") }

// FILE: app/src/main/kotlin/Shop.kt
import android.app.Application
import org.koin.core.context.startKoin
import org.koin.dsl.module

interface Payments
interface Mail
class CardPayments : Payments
class FakePayments : Payments
class StubMail : Mail
class Mockingbird

val shopModule = module {
    single<Mail> { StubMail() } // <- error: no-fake-in-release StubMail
    single { Mockingbird() }
}

class Shop : Application() {
    override fun onCreate() {
        startKoin { modules(shopModule, paymentsModule) }
    }
}

// FILE: app/src/debug/kotlin/PaymentsModule.kt
import org.koin.dsl.module

val paymentsModule = module { single<Payments> { FakePayments() } }

// FILE: app/src/release/kotlin/PaymentsModule.kt
import org.koin.dsl.module

val paymentsModule = module { single<Payments> { CardPayments() } }
