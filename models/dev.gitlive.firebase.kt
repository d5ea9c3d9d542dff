package dev.gitlive.firebase

// Each of these is an extension in the package of its type.
object Firebase {
    val analytics: dev.gitlive.firebase.analytics.FirebaseAnalytics
    val auth: dev.gitlive.firebase.auth.FirebaseAuth
    val crashlytics: dev.gitlive.firebase.crashlytics.FirebaseCrashlytics
    val database: dev.gitlive.firebase.database.FirebaseDatabase
    val firestore: dev.gitlive.firebase.firestore.FirebaseFirestore
    val functions: dev.gitlive.firebase.functions.FirebaseFunctions
    val messaging: dev.gitlive.firebase.messaging.FirebaseMessaging
    val remoteConfig: dev.gitlive.firebase.remoteconfig.FirebaseRemoteConfig
    val storage: dev.gitlive.firebase.storage.FirebaseStorage
}
