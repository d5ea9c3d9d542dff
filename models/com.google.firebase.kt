package com.google.firebase

// Each of these is an extension in the package of its type.
object Firebase {
    val analytics: com.google.firebase.analytics.FirebaseAnalytics
    val auth: com.google.firebase.auth.FirebaseAuth
    val crashlytics: com.google.firebase.crashlytics.FirebaseCrashlytics
    val database: com.google.firebase.database.FirebaseDatabase
    val firestore: com.google.firebase.firestore.FirebaseFirestore
    val functions: com.google.firebase.functions.FirebaseFunctions
    val messaging: com.google.firebase.messaging.FirebaseMessaging
    val remoteConfig: com.google.firebase.remoteconfig.FirebaseRemoteConfig
    val storage: com.google.firebase.storage.FirebaseStorage
}
