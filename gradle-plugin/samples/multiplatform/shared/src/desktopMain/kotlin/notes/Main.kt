package notes

import okio.Buffer
import okio.ByteString
import org.koin.core.annotation.Single
import org.koin.dsl.module
import org.koin.plugin.module.dsl.startKoin

@Single
class DiskStorage(
    private val name: ByteString,
) : Storage {
    override fun read() = name.utf8()
}

val desktopModule =
    module {
        single { Buffer().writeUtf8(get()).readByteString() }
        single { "disk" }
    }

fun main() {
    val koin = startKoin<NotesApp> { modules(greeterModule, desktopModule) }.koin
    println(koin.get<Greeter>().greet())
}
