package com.google.android.gms.location

import android.content.Context

class LocationServices {
    companion object {
        fun getFusedLocationProviderClient(context: Context): FusedLocationProviderClient
    }
}

interface FusedLocationProviderClient
