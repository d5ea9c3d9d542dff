class Job(val work: () -> String)

fun run(flag: Boolean, text: String?) {
    record()
//  ^ effect: now
    if (flag) record()
    //        ^ effect: now conditional
    try { record() } catch (failure: Exception) {}
    //    ^ effect: now guarded
    Job { record() }
    //    ^ effect: later conditional
    text?.let { record() }
    //          ^ effect: now conditional
    text /* not ?. */ .let { record() }
    //                       ^ effect: now
    listOf(1, 2).forEach { record() }
    //                     ^ effect: now, now
}

// The value is computed for each user, and the effect is recorded once, where it is written.
fun source() = record()
//             ^ effect: now
val first = "${source()}!"
//  ^ value: recorded!
val second = source().length
