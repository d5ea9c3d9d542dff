package com.google.gson

class Gson

class GsonBuilder {
    fun create(): Gson
}
