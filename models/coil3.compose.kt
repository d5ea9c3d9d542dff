package coil3.compose

import coil3.ImageLoader

fun AsyncImage(model: Any?, contentDescription: String?, imageLoader: ImageLoader, vararg unlisted: Any?)
fun rememberAsyncImagePainter(model: Any?, imageLoader: ImageLoader, vararg unlisted: Any?): AsyncImagePainter
