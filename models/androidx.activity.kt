package androidx.activity

import android.app.Activity
import androidx.lifecycle.LifecycleOwner
import androidx.lifecycle.ViewModelStoreOwner
import androidx.savedstate.SavedStateRegistryOwner

open class ComponentActivity : Activity(), LifecycleOwner, ViewModelStoreOwner, SavedStateRegistryOwner
