package org.jetbrains.compose.resources

fun stringResource(vararg unlisted: Any?): String
