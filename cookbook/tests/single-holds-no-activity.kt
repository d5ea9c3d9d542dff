package shop

import android.app.Activity
import androidx.appcompat.app.AppCompatActivity
import org.koin.core.context.startKoin
import org.koin.dsl.module

class MainActivity : AppCompatActivity()
class RecentActivity
class Navigator(val activity: MainActivity, val feed: RecentActivity)
class Dialogs(val activity: Activity)
class Toasts(val activity: Activity)

val shopModule = module {
    factory { MainActivity() }
    factory<Activity> { MainActivity() }
    single { RecentActivity() }
    single { Navigator(get(), get()) }
    //                 ^^^^^ error: single-holds-no-activity MainActivity
    single { Dialogs(get()) }
    //               ^^^^^ error: single-holds-no-activity Activity
    factory { Toasts(get()) }
}

fun main() {
    startKoin { modules(shopModule) }
}
