package androidx.room

import android.content.Context

object Room {
    fun <T> databaseBuilder(context: Context, klass: Class<T>, name: String?): RoomDatabase.Builder<T>
    fun <T> databaseBuilder(context: Context, name: String, factory: () -> T = default): RoomDatabase.Builder<T>
    fun <T> databaseBuilder(name: String, factory: () -> T = default): RoomDatabase.Builder<T>
    fun <T> inMemoryDatabaseBuilder(context: Context, klass: Class<T>): RoomDatabase.Builder<T>
    fun <T> inMemoryDatabaseBuilder(context: Context, factory: () -> T = default): RoomDatabase.Builder<T>
    fun <T> inMemoryDatabaseBuilder(factory: () -> T = default): RoomDatabase.Builder<T>
}

abstract class RoomDatabase {
    class Builder<T>
}
