package androidx.lifecycle

import android.app.Application
import android.app.Service
import kotlinx.coroutines.CoroutineScope

@AllSupertypes
abstract class ViewModel

@AllSupertypes
open class AndroidViewModel(application: Application) : ViewModel()

val ViewModel.viewModelScope: CoroutineScope

class SavedStateHandle

interface LifecycleOwner

open class LifecycleService : Service(), LifecycleOwner

class ProcessLifecycleOwner : LifecycleOwner {
    companion object {
        fun get(): LifecycleOwner
    }
}
