package com.squareup.sqldelight.android

import android.content.Context
import com.squareup.sqldelight.db.SqlDriver

class AndroidSqliteDriver(schema: SqlDriver.Schema, context: Context, vararg unlisted: Any?) : SqlDriver
