package androidx.fragment.app

import android.content.ComponentCallbacks
import android.content.Context
import android.os.Bundle
import androidx.activity.ComponentActivity
import androidx.lifecycle.LifecycleOwner
import androidx.lifecycle.ViewModelStoreOwner
import androidx.savedstate.SavedStateRegistryOwner

open class FragmentActivity : ComponentActivity()

open class Fragment : ComponentCallbacks, LifecycleOwner, ViewModelStoreOwner, SavedStateRegistryOwner {
    val activity: FragmentActivity?
    val arguments: Bundle?
    val context: Context?

    fun getString(vararg unlisted: Any?): String
    fun requireActivity(): FragmentActivity
    fun requireArguments(): Bundle
    fun requireContext(): Context
}

open class DialogFragment : Fragment()
