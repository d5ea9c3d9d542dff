package androidx.compose.ui.res

fun stringResource(vararg unlisted: Any?): String
