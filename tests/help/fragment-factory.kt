// help: missing-factory: call `fragmentFactory()` in `startKoin`
// FILE: settings.gradle.kts
// FILE: build.gradle.kts
plugins { id("com.android.application") }
android { namespace = "shop" }
dependencies { implementation("io.insert-koin:koin-android:4.2.2") }
// FILE: src/main/AndroidManifest.xml
<manifest xmlns:android="http://schemas.android.com/apk/res/android">
  <application android:name=".App"><activity android:name=".Home" /></application>
</manifest>
// FILE: src/main/kotlin/Shop.kt
package shop

import android.app.Application
import androidx.fragment.app.Fragment
import androidx.fragment.app.FragmentActivity
import org.koin.androidx.fragment.android.setupKoinFragmentFactory
import org.koin.androidx.fragment.dsl.fragment
import org.koin.androidx.fragment.koin.fragmentFactory
import org.koin.core.context.startKoin
import org.koin.dsl.module

class Menu
class Dishes(val menu: Menu) : Fragment()

val dining = module {
    single { Menu() }
    fragment { Dishes(get()) }
}

class App : Application() {
    override fun onCreate() {
        startKoin { modules(dining) } // before
        // after: startKoin { fragmentFactory(); modules(dining) }
    }
}

class Home : FragmentActivity() {
    override fun onCreate() = setupKoinFragmentFactory()
}
