package app.cash.sqldelight.driver.android

import android.content.Context
import app.cash.sqldelight.db.SqlDriver
import app.cash.sqldelight.db.SqlSchema

class AndroidSqliteDriver(schema: SqlSchema<*>, context: Context, vararg unlisted: Any?) : SqlDriver
