package com.google.firebase.ktx

typealias Firebase = com.google.firebase.Firebase
