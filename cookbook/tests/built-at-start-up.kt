package shop

import org.koin.core.context.startKoin
import org.koin.dsl.module

class Database
class Reports
class Sync(val database: Database, val reports: Lazy<Reports>)

val shopModule = module {
    single { Database() } // <- note: built-at-start-up "Sync → Database"
    single { Reports() }
    single(createdAtStart = true) { Sync(get(), inject()) } // <- note: built-at-start-up
}

fun main() {
    startKoin { modules(shopModule) }
}
