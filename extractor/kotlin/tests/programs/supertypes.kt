interface Source<T>
interface Closeable
abstract class Cache<T> : Source<List<T>>, Closeable
class Prices
class PriceCache : Cache<Prices>()
//    ^ supertypes: Cache<Prices>, Source<kotlin.collections.List<Prices>>, Closeable
class Remote : Closeable

enum class Region : Closeable {
    EU,
//  ^ supertypes: Region, Closeable
}

fun either(fast: Boolean) = if (fast) PriceCache() else Remote()
//  ^ type: Closeable

fun <T> first(source: Source<T>): T = TODO()
val inferred = first(PriceCache())
//  ^ type: kotlin.collections.List<Prices>

val anonymous = object : Closeable {}
//  ^ type: Closeable
