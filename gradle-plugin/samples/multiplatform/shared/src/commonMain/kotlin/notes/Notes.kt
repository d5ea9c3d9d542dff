package notes

import org.koin.core.annotation.ComponentScan
import org.koin.core.annotation.KoinApplication
import org.koin.core.annotation.Module
import org.koin.core.annotation.Single
import org.koin.dsl.module
import org.koin.plugin.module.dsl.single

interface Storage {
    fun read(): String
}

@Single
class Notes(
    val storage: Storage,
)

class Greeter(
    private val notes: Notes,
) {
    fun greet() = "Notes on ${notes.storage.read()}"
}

val greeterModule = module { single<Greeter>() }

@Module
@ComponentScan
class NotesModule

@KoinApplication(modules = [NotesModule::class])
object NotesApp
