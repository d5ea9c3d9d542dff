package coil3

// As on Android.
typealias PlatformContext = android.content.Context

interface ImageLoader {
    class Builder(context: PlatformContext)
}

fun ImageLoader(context: PlatformContext): ImageLoader
