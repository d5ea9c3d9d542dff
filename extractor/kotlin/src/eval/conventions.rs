//! The types that libraries give and take, as far as their names tell.

use crate::Name;
use crate::semantics::Type;

const CONTEXT: &str = "android.content.Context";

const DISPATCHER: &str = "kotlinx.coroutines.CoroutineDispatcher";

/// Properties and functions with their types. The owner is the end of a qualified name; empty fits any.
const RESULTS: &[(&str, &str, &str)] = &[
    ("", "applicationContext baseContext requireContext getApplicationContext", CONTEXT),
    ("", "contentResolver", "android.content.ContentResolver"),
    ("", "packageManager", "android.content.pm.PackageManager"),
    ("", "packageName", "kotlin.String"),
    ("", "cacheDir filesDir noBackupFilesDir", "java.io.File"),
    ("", "viewModelScope rememberCoroutineScope", "kotlinx.coroutines.CoroutineScope"),
    ("", "getSharedPreferences getDefaultSharedPreferences", "android.content.SharedPreferences"),
    ("", "getString getStringExtra stringResource format joinToString buildString getenv", "kotlin.String"),
    ("", "getInt getIntExtra", "kotlin.Int"),
    ("", "getLong getLongExtra", "kotlin.Long"),
    ("", "getBoolean getBooleanExtra", "kotlin.Boolean"),
    ("", "asCoroutineDispatcher", "kotlinx.coroutines.ExecutorCoroutineDispatcher"),
    ("", "preferencesDataStore dataStore", "androidx.datastore.core.DataStore"),
    ("", "limitedParallelism", DISPATCHER),
    ("", "asConverterFactory", "retrofit2.Converter.Factory"),
    (CONTEXT, "resources", "android.content.res.Resources"),
    (CONTEXT, "assets", "android.content.res.AssetManager"),
    ("android.app.Application", "resources", "android.content.res.Resources"),
    ("android.app.Application", "assets", "android.content.res.AssetManager"),
    (".Dispatchers", "IO Default Unconfined", DISPATCHER),
    (".Dispatchers", "Main", "kotlinx.coroutines.MainCoroutineDispatcher"),
    (
        ".Executors",
        "newSingleThreadExecutor newFixedThreadPool newCachedThreadPool",
        "java.util.concurrent.ExecutorService",
    ),
    (
        ".Executors",
        "newScheduledThreadPool newSingleThreadScheduledExecutor",
        "java.util.concurrent.ScheduledExecutorService",
    ),
    (".EncryptedSharedPreferences", "create", "android.content.SharedPreferences"),
    (".PreferenceDataStoreFactory", "create createWithPath", "androidx.datastore.core.DataStore"),
    (".DataStoreFactory", "create", "androidx.datastore.core.DataStore"),
    (".LoggerFactory", "getLogger", "org.slf4j.Logger"),
    (".OkHttp", "create", "io.ktor.client.engine.HttpClientEngine"),
    (".Darwin", "create", "io.ktor.client.engine.HttpClientEngine"),
    (".Android", "create", "io.ktor.client.engine.HttpClientEngine"),
    (".CIO", "create", "io.ktor.client.engine.HttpClientEngine"),
    (".Java", "create", "io.ktor.client.engine.HttpClientEngine"),
    (".Js", "create", "io.ktor.client.engine.HttpClientEngine"),
    ("io.ktor.client.HttpClient", "config", "io.ktor.client.HttpClient"),
    ("com.google.gson.GsonBuilder", "create", "com.google.gson.Gson"),
    (".Firebase", "analytics", "com.google.firebase.analytics.FirebaseAnalytics"),
    (".Firebase", "auth", "com.google.firebase.auth.FirebaseAuth"),
    (".Firebase", "crashlytics", "com.google.firebase.crashlytics.FirebaseCrashlytics"),
    (".Firebase", "database", "com.google.firebase.database.FirebaseDatabase"),
    (".Firebase", "firestore", "com.google.firebase.firestore.FirebaseFirestore"),
    (".Firebase", "functions", "com.google.firebase.functions.FirebaseFunctions"),
    (".Firebase", "messaging", "com.google.firebase.messaging.FirebaseMessaging"),
    (".Firebase", "remoteConfig", "com.google.firebase.remoteconfig.FirebaseRemoteConfig"),
    (".Firebase", "storage", "com.google.firebase.storage.FirebaseStorage"),
];

/// Parameters by owner, function, position and name. The owner is as in [`RESULTS`].
const PARAMETERS: &[(&str, &str, usize, &str, &str)] = &[
    (".Room", "databaseBuilder inMemoryDatabaseBuilder", 0, "context", CONTEXT),
    (".WorkManager", "getInstance", 0, "context", CONTEXT),
    (".AccountManager", "get", 0, "", CONTEXT),
    (".CredentialManager", "create", 0, "context", CONTEXT),
    ("Compat", "from", 0, "", CONTEXT),
    (".PreferenceManager", "getDefaultSharedPreferences", 0, "", CONTEXT),
    (".FirebaseAnalytics", "getInstance", 0, "", CONTEXT),
    (".PendingIntent", "getActivity getBroadcast getService", 0, "", CONTEXT),
    (".LocationServices", "getFusedLocationProviderClient", 0, "", CONTEXT),
    (".ImageLoader.Builder", "Builder", 0, "context", CONTEXT),
    (".ChuckerCollector", "ChuckerCollector", 0, "context", CONTEXT),
    (".ChuckerInterceptor", "ChuckerInterceptor", 0, "context", CONTEXT),
    (".ChuckerInterceptor.Builder", "Builder", 0, "context", CONTEXT),
    (".ChuckerInterceptor.Builder", "collector", 0, "collector", "com.chuckerteam.chucker.api.ChuckerCollector"),
    (".ExoPlayer.Builder", "Builder", 0, "", CONTEXT),
    (".AndroidSqliteDriver", "AndroidSqliteDriver", 1, "context", CONTEXT),
    ("retrofit2.Retrofit.Builder", "client", 0, "", "okhttp3.OkHttpClient"),
    ("okhttp3.OkHttpClient.Builder", "cache", 0, "cache", "okhttp3.Cache"),
    ("okhttp3.OkHttpClient.Builder", "addInterceptor addNetworkInterceptor", 0, "interceptor", "okhttp3.Interceptor"),
    (".GsonConverterFactory", "create", 0, "", "com.google.gson.Gson"),
    (".MoshiConverterFactory", "create", 0, "", "com.squareup.moshi.Moshi"),
    ("io.ktor.client.HttpClient", "HttpClient", 0, "engine", "io.ktor.client.engine.HttpClientEngine"),
    ("io.ktor.serialization.kotlinx.json", "json", 0, "json", "kotlinx.serialization.json.Json"),
    (".SharedPreferencesSettings", "SharedPreferencesSettings", 0, "delegate", "android.content.SharedPreferences"),
];

fn fits(owner: Option<Name>, wanted_owner: &str, names: &str, name: &str) -> bool {
    names.contains(name)
        && names.split(' ').any(|listed| listed == name)
        && (wanted_owner.is_empty() || owner.is_some_and(|owner| owner.as_str().ends_with(wanted_owner)))
}

fn named<'a>(class: &str) -> Type<'a> {
    Type::named(Name::new(class))
}

pub(super) fn member_type<'a>(owner: Option<Name>, name: &str) -> Option<Type<'a>> {
    let (wanted_owner, _, class) =
        RESULTS.iter().find(|(wanted_owner, names, _)| fits(owner, wanted_owner, names, name))?;
    // Another vendor wraps Firebase under the same names.
    let is_from_library = *wanted_owner == ".Firebase" && !owner?.as_str().starts_with("com.google.");
    Some(if is_from_library {
        named(&format!(
            "{}.{}",
            owner?.as_str().strip_suffix(".Firebase")?,
            class.strip_prefix("com.google.firebase.")?
        ))
    } else {
        named(class)
    })
}

pub(super) fn parameter_type<'a>(
    owner: Option<Name>,
    function: &str,
    position: usize,
    name: Option<&str>,
) -> Option<Type<'a>> {
    let listed = PARAMETERS.iter().find(|(wanted_owner, functions, wanted_position, wanted_name, _)| {
        name.map_or(*wanted_position == position, |name| name == *wanted_name)
            && fits(owner, wanted_owner, functions, function)
    });
    let is_coroutines =
        function.contains("Coroutine") || owner.is_some_and(|owner| owner.as_str().starts_with("kotlin"));
    // SQLDelight generates these classes.
    let is_database = function.starts_with(char::is_uppercase)
        && ["Database", "Db", "DB", "Queries"].iter().any(|end| function.ends_with(end));
    match (listed, name) {
        (Some((.., class)), _) => Some(named(class)),
        (None, Some("context" | "appContext" | "applicationContext")) if !is_coroutines => {
            Some(named(CONTEXT).guessed())
        }
        (None, Some("coroutineScope")) => Some(named("kotlinx.coroutines.CoroutineScope")),
        (None, None | Some("driver")) if position == 0 && is_database => {
            Some(named("app.cash.sqldelight.db.SqlDriver").guessed())
        }
        _ => None,
    }
}

/// Functions that are named like a class and give another.
pub(super) fn constructed_type<'a>(class: Name) -> Option<Type<'a>> {
    Some(named(match class.as_str() {
        "kotlinx.coroutines.MainScope" => "kotlinx.coroutines.CoroutineScope",
        "kotlinx.coroutines.SupervisorJob" | "kotlinx.coroutines.Job" => "kotlinx.coroutines.CompletableJob",
        _ => return None,
    }))
}

/// `X.INSTANCE` and `X.instance` are an `X`, and so are most of a class's constants.
pub(super) fn static_member_guess<'a>(class: &Type<'a>, name: &str) -> Option<Type<'a>> {
    let is_constant = !name.contains(char::is_lowercase);
    let is_instance = matches!(name, "instance" | "default" | "shared") || name.ends_with(class.simple_name());
    ((is_constant || is_instance) && !matches!(class.simple_name(), "BuildConfig" | "BuildKonfig"))
        .then(|| class.clone().guessed())
}

/// `subject` is the call's type argument or class argument. `is_static` tells `X.f()` from `x.f()`.
pub(super) fn result_type<'a>(
    owner: Option<Name>,
    function: &str,
    subject: Option<Type<'a>>,
    receiver: Option<&Type<'a>>,
    is_static: bool,
) -> Option<Type<'a>> {
    if let Some(known) = member_type(owner, function) {
        return Some(known);
    }
    match (function, subject) {
        ("databaseBuilder" | "inMemoryDatabaseBuilder", Some(database)) => {
            let room = owner.map(Name::as_str).filter(|it| it.ends_with(".Room")).unwrap_or("androidx.room.Room");
            Some(Type::generic(Name::new(&format!("{room}Database.Builder")), database))
        }
        (
            "create" | "getSystemService" | "getInstance" | "get" | "newInstance" | "cast" | "fromJson"
            | "decodeFromString" | "toRoute" | "getParcelable" | "getParcelableExtra" | "getSerializable" | "mockk"
            | "mock",
            Some(subject),
        ) if !is_static || function != "get" => Some(subject),
        ("getParcelable" | "getParcelableExtra", _) => Some(named("android.os.Parcelable")),
        ("getSerializable" | "getSerializableExtra", _) => Some(named("java.io.Serializable")),
        _ => product_type(receiver.filter(|receiver| receiver.symbol().is_none())?, function, is_static),
    }
}

/// What a builder, a factory or a class's own function makes.
fn product_type<'a>(receiver: &Type<'a>, function: &str, is_static: bool) -> Option<Type<'a>> {
    let class = receiver.name()?.as_str();
    if let Some(product) =
        class.strip_suffix("Builder").map(|product| product.trim_end_matches('.')).filter(|_| !is_static)
    {
        return Some(match function {
            "build" | "create" if !receiver.arguments().is_empty() => receiver.argument(0)?,
            "build" | "create" if class.ends_with(".Builder") => named(product),
            "build" | "create" => named(product).guessed(),
            _ => receiver.clone(),
        });
    }
    match function {
        "builder" | "newBuilder" | "toBuilder" | "buildUpon" => Some(named(&format!("{class}.Builder"))),
        _ if is_static && function.starts_with("createAnd") => Some(named(class).guessed()),
        "get" | "getInstance" | "newInstance" | "create" | "from" | "of" | "getDefault" | "parse" if is_static => {
            Some(named(class).guessed())
        }
        _ if is_static && class.ends_with("Factory") && !class.ends_with(".Factory") => {
            Some(named(class.strip_suffix("Factory")?).guessed())
        }
        // A class with a plural name, or one that is a factory, makes others.
        _ if is_static && !class.ends_with('s') && !class.ends_with("Factory") && !function.starts_with("get") => {
            Some(named(class).guessed())
        }
        _ => None,
    }
}

/// Functions of Kotlin's default imports that the interpreter has no other use for.
pub(super) fn is_standard_function(name: &str) -> bool {
    name.ends_with("Of")
        || name.starts_with("build")
        || matches!(name, "sequence" | "compareBy" | "readln" | "readLine" | "suspend")
}
