const val PREFIX = "eu"
enum class Tier { GOLD, SILVER }

val template = "$PREFIX-${Tier.GOLD.name.lowercase()}"
//  ^ value: eu-gold

fun label(short: Boolean = true) = if (short) "s" else "long"
val folded = label(false)
//  ^ value: long
val undecided = if (System.nanoTime() > 0) "a" else null
//  ^ value: a or null

val gathered = buildList {
//  ^ value: [a, b?, c]
    add("a")
    if (System.nanoTime() > 0) add("b")
    add("c")
}
val mapped = Tier.entries.map { it.name } + "NONE"
//  ^ value: [GOLD, SILVER, NONE]

abstract class Base(vararg val names: String) {
    abstract val region: String
    fun describe() = "in $region"
}
class Europe : Base("x", "y") {
    override val region = "eu"
}
val dispatched = Europe().describe()
//  ^ value: in eu
val passedUp = Europe().names
//  ^ value: [x, y]

fun endless(): String = endless()
//  ^ value: unknown
