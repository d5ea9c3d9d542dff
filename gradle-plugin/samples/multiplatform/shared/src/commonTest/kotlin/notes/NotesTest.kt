package notes

import org.koin.dsl.bind
import org.koin.dsl.module
import org.koin.plugin.module.dsl.koinApplication
import org.koin.plugin.module.dsl.single
import kotlin.test.Test
import kotlin.test.assertEquals

class FakeStorage : Storage {
    override fun read() = "paper"
}

class NotesTest {
    @Test
    fun aFakeReplacesTheStorage() {
        val fakes = module { single<FakeStorage>() bind Storage::class }
        val koin = koinApplication<NotesApp> { modules(greeterModule, fakes) }.koin
        assertEquals("Notes on paper", koin.get<Greeter>().greet())
    }
}
