package org.slf4j

class LoggerFactory {
    companion object {
        fun getLogger(vararg unlisted: Any?): Logger
    }
}

interface Logger
