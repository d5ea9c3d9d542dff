package kotlinx.coroutines.flow

interface Flow<T>

interface SharedFlow<T> : Flow<T>

interface StateFlow<T> : SharedFlow<T>

interface MutableSharedFlow<T> : SharedFlow<T>

interface MutableStateFlow<T> : StateFlow<T>, MutableSharedFlow<T>
