//! Koin's classes and typealiases, and the classes of other libraries that it gives a meaning.

use kotlin::semantics::{FunctionShape, Type};

use super::Role;
use crate::{Name, name};

pub const MODULE: &str = "org.koin.core.module.Module";

pub const SCOPE_DSL: &str = "org.koin.dsl.ScopeDSL";

pub const APPLICATION: &str = "org.koin.core.KoinApplication";

pub const KOIN: &str = "org.koin.core.Koin";

pub const SCOPE: &str = "org.koin.core.scope.Scope";

pub const DEFINITION: &str = "org.koin.core.definition.KoinDefinition";

pub const OPTIONS: &str = "org.koin.core.definition.BeanDefinition";

pub const PARAMETERS: &str = "org.koin.core.parameter.ParametersHolder";

pub const QUALIFIER: &str = "org.koin.core.qualifier.Qualifier";

pub const CONFIGURATION: &str = "org.koin.dsl.KoinConfiguration";

pub const ANDROID_CONTEXT: &str = "android.content.Context";

pub const ANDROID_APPLICATION: &str = "android.app.Application";

/// The scopes that Koin's archetypes and Ktor's requests are qualified with.
pub const ACTIVITY_SCOPE: &str = "androidx.appcompat.app.AppCompatActivity";

pub const RETAINED_SCOPE: &str = "org.koin.androidx.scope.RetainedScopeActivity";

pub const FRAGMENT_SCOPE: &str = "androidx.fragment.app.Fragment";

pub const VIEW_MODEL_SCOPE: &str = "androidx.lifecycle.ViewModel";

pub const REQUEST_SCOPE: &str = "org.koin.ktor.plugin.RequestScope";

pub const NAVIGATION_SCOPE: &str = "androidx.navigation.NavBackStackEntry";

pub const SCOPE_ACTIVITY: &str = "org.koin.androidx.scope.ScopeActivity";

pub const KTOR_CALL: &str = "io.ktor.server.application.ApplicationCall";

/// What the source of an archetype's scope is, whatever its own class.
pub fn source_types(archetype: &str) -> impl Iterator<Item = &'static str> + use<> {
    const OWNERS: &str = "androidx.lifecycle.LifecycleOwner androidx.lifecycle.ViewModelStoreOwner \
        androidx.savedstate.SavedStateRegistryOwner androidx.activity.result.ActivityResultCaller";
    const ACTIVITIES: &str =
        "android.app.Activity androidx.activity.ComponentActivity androidx.fragment.app.FragmentActivity";
    let lists: &[&str] = match archetype {
        ACTIVITY_SCOPE => &[ACTIVITY_SCOPE, ACTIVITIES, ANDROID_CONTEXT, OWNERS],
        FRAGMENT_SCOPE => &[FRAGMENT_SCOPE, OWNERS],
        REQUEST_SCOPE => &[KTOR_CALL],
        _ => &[],
    };
    lists.iter().flat_map(|list| list.split_ascii_whitespace())
}

/// One of Android's or Ktor's classes for which Koin has the extensions `get` and `inject`.
pub fn has_lookup_extensions(class: &str) -> bool {
    let ends_with_any = |ends: &[&str]| ends.iter().any(|end| class.ends_with(end));
    (class.starts_with("android")
        && ends_with_any(&["Activity", "Fragment", "Service", "Application", "ComponentCallbacks"]))
        || (class.starts_with("io.ktor.") && ends_with_any(&[".Application", ".ApplicationCall", ".RoutingCall"]))
}

/// The annotation for each archetype, its block in a module, and its scope.
pub const ARCHETYPES: &[(&str, &str, &str)] = &[
    ("ViewModelScope", "viewModelScope", VIEW_MODEL_SCOPE),
    ("ActivityScope", "activityScope", ACTIVITY_SCOPE),
    ("ActivityRetainedScope", "activityRetainedScope", RETAINED_SCOPE),
    ("FragmentScope", "fragmentScope", FRAGMENT_SCOPE),
];

pub fn role_of(ty: &Type) -> Option<Role> {
    let name = ty.name()?.as_str();
    if !name.starts_with("org.koin.") {
        return None;
    }
    Some(match name {
        MODULE | SCOPE_DSL => Role::Builder,
        APPLICATION | "org.koin.core.KoinKtorApplication" => Role::Application,
        KOIN => Role::Koin,
        SCOPE => Role::Scope,
        DEFINITION => Role::Definition,
        OPTIONS => Role::Options,
        PARAMETERS => Role::Parameters,
        _ => match ty.simple_name() {
            "KoinContext"
            | "GlobalContext"
            | "KoinPlatform"
            | "KoinPlatformTools"
            | "KoinJavaComponent"
            | "KoinStartup"
            | "KoinAndroidApplication"
            | "StandAloneContext"
            | "ViewModelCompat"
            | "SharedViewModelCompat"
            | "ScopeCompat" => Role::Context,
            _ => return None,
        },
    })
}

pub fn is_dsl_type(ty: &Type) -> bool {
    role_of(ty).is_some()
}

pub fn is_module_type(ty: &Type) -> bool {
    ty.is(name!(MODULE)) || ty.is(name!("org.koin.core.module.LazyModule"))
}

/// What one of Koin's typealiases stands for.
pub fn expand_alias<'a>(alias: &Type<'a>, arguments: &[Type<'a>]) -> Option<Type<'a>> {
    let name = alias.name()?.as_str().strip_prefix("org.koin.")?;
    let class = |name| Type::named(Name::new(name));
    let result = || arguments.first().cloned().unwrap_or(Type::UNRESOLVED);
    let (parts, has_receiver) = match name {
        "dsl.KoinAppDeclaration" => (vec![class(APPLICATION), class("kotlin.Unit")], true),
        "dsl.ModuleDeclaration" => (vec![class(MODULE), class("kotlin.Unit")], true),
        "core.definition.Definition" => (vec![class(SCOPE), class(PARAMETERS), result()], true),
        "core.module.dsl.OptionDSL" | "core.module.dsl.DefinitionOptions" => {
            (vec![class(OPTIONS), class("kotlin.Unit")], true)
        }
        "core.scope.ScopeID" | "core.qualifier.QualifierValue" => return Some(class("kotlin.String")),
        "core.parameter.ParametersDefinition" => (vec![class(PARAMETERS)], false),
        _ => return None,
    };
    Some(Type::function(parts, FunctionShape { has_receiver, suspend: false }))
}
