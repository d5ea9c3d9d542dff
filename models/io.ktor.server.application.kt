package io.ktor.server.application

class Application

interface ApplicationCall
