package timber.log

class Timber {
    companion object Forest
}
