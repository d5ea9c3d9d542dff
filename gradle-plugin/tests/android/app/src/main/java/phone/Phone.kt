package phone

import android.app.Application
import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.Module
import org.koin.core.context.startKoin
import org.koin.plugin.module.dsl.module

@Module
@ComponentScan
class PhoneModule

class Phone : Application() {
    override fun onCreate() {
        startKoin { module<PhoneModule>() }
    }
}
