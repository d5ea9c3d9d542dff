package com.google.android.material.bottomsheet

import androidx.appcompat.app.AppCompatDialogFragment

open class BottomSheetDialogFragment : AppCompatDialogFragment()
