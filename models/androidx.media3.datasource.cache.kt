package androidx.media3.datasource.cache

import androidx.media3.database.DatabaseProvider
import java.io.File

interface Cache

interface CacheEvictor

class SimpleCache : Cache {
    constructor(cacheDir: File, evictor: CacheEvictor)
    constructor(cacheDir: File, evictor: CacheEvictor, databaseProvider: DatabaseProvider)
}

class CacheDataSource {
    class Factory {
        fun setCache(cache: Cache): Factory
    }
}
