package notes

import org.koin.core.annotation.Single

@Single
class BrowserStorage : Storage {
    override fun read() = "the browser"
}
