// A library that knows nothing of Koin.
package shop.model

interface Clock
interface Currency
interface Locale
interface Printer
interface Tracker
interface Mailer
interface Ledger
interface Ink
interface Proxy
interface Dns
interface Socket
interface Cookies

typealias Jar = Cookies

class Http private constructor() {
    class Builder {
        fun proxy(proxy: Proxy) = this

        fun build() = Http()
    }
}

class Resolver(val dns: Dns, val retries: Int = 3)

class Channel(val socket: Socket)

class Browser

fun browser(name: String = "plain", jar: Jar) = Browser().also { check(name.isNotEmpty() && jar == jar) }
