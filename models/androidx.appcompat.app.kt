package androidx.appcompat.app

import androidx.fragment.app.DialogFragment
import androidx.fragment.app.FragmentActivity

open class AppCompatActivity : FragmentActivity()

open class AppCompatDialogFragment : DialogFragment()
