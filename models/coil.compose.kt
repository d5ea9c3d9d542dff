package coil.compose

import coil.ImageLoader

fun AsyncImage(model: Any?, contentDescription: String?, imageLoader: ImageLoader, vararg unlisted: Any?)
fun rememberAsyncImagePainter(model: Any?, imageLoader: ImageLoader, vararg unlisted: Any?): AsyncImagePainter
