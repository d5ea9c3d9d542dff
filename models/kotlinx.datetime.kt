package kotlinx.datetime

// These were classes before release 0.7, and one key serves both.
typealias Clock = kotlin.time.Clock
typealias Instant = kotlin.time.Instant
