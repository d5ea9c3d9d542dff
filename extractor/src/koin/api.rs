//! Koin's API as one table: each function's names, its receiver and its meaning.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::link::{File, FunctionShape, Type, written_name};
use crate::syntax::{Binding, Expr, ExprKind};
use crate::{Name, name};

pub(super) const MODULE: &str = "org.koin.core.module.Module";
pub(super) const SCOPE_DSL: &str = "org.koin.dsl.ScopeDSL";
pub(super) const APPLICATION: &str = "org.koin.core.KoinApplication";
pub(super) const KOIN: &str = "org.koin.core.Koin";
pub(super) const SCOPE: &str = "org.koin.core.scope.Scope";
pub(super) const DEFINITION: &str = "org.koin.core.definition.KoinDefinition";
pub(super) const OPTIONS: &str = "org.koin.core.definition.BeanDefinition";
pub(super) const PARAMETERS: &str = "org.koin.core.parameter.ParametersHolder";
pub(super) const QUALIFIER: &str = "org.koin.core.qualifier.Qualifier";
pub(super) const CONFIGURATION: &str = "org.koin.dsl.KoinConfiguration";

pub(super) const ANDROID_CONTEXT: &str = "android.content.Context";
pub(super) const ANDROID_APPLICATION: &str = "android.app.Application";

/// The scopes that Koin's archetypes and Ktor's requests are qualified with.
pub(super) const ACTIVITY_SCOPE: &str = "androidx.appcompat.app.AppCompatActivity";
pub(super) const RETAINED_SCOPE: &str = "org.koin.androidx.scope.RetainedScopeActivity";
pub(super) const FRAGMENT_SCOPE: &str = "androidx.fragment.app.Fragment";
pub(super) const VIEW_MODEL_SCOPE: &str = "androidx.lifecycle.ViewModel";
pub(super) const REQUEST_SCOPE: &str = "org.koin.ktor.plugin.RequestScope";
const NAVIGATION_SCOPE: &str = "androidx.navigation.NavBackStackEntry";

/// The annotation for each archetype, its block in a module, and its scope.
pub(super) const ARCHETYPES: &[(&str, &str, &str)] = &[
    ("ViewModelScope", "viewModelScope", VIEW_MODEL_SCOPE),
    ("ActivityScope", "activityScope", ACTIVITY_SCOPE),
    ("ActivityRetainedScope", "activityRetainedScope", RETAINED_SCOPE),
    ("FragmentScope", "fragmentScope", FRAGMENT_SCOPE),
];

/// Packages of navigation libraries whose functions ask Koin just as its own do.
const INTEGRATIONS: &[&str] = &["cafe.adriel.voyager.koin", "moe.tlaster.precompose.koin"];

/// What a function is called on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Nothing of Koin's: the function is known by its import.
    Imported,
    /// A `Module` or a `ScopeDSL`.
    Builder,
    Application,
    Koin,
    Scope,
    Definition,
    /// The receiver of an options block.
    Options,
    Parameters,
    /// `GlobalContext`, `KoinPlatform`, `KoinJavaComponent` and their like.
    Context,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Api {
    Module,
    Includes,
    /// With the definition's kind.
    Define(&'static str),
    DefineByReference(&'static str),
    Navigation,
    /// With the archetype, unless the call names its scope.
    ScopeBlock(Option<&'static str>),
    Bind,
    WithOptions,
    Rename,
    Eager,
    Override,
    /// Gives its receiver back, and means nothing here.
    Passthrough,
    Start {
        is_global: bool,
    },
    ComposeStart,
    Configuration,
    Configure,
    WithConfiguration,
    Modules,
    AnnotatedModule,
    DefaultModule,
    AllowOverride,
    /// With the types that the framework then provides.
    Supply(&'static [&'static str]),
    Option,
    SetProperties,
    /// Hands lookups to another container.
    Bridge,
    LoadLater,
    ModuleLater,
    Declare,
    Lookup(LookupForm),
    /// A lookup of this type.
    LookupOf(&'static str),
    New,
    Create,
    GetProperty,
    SetProperty,
    GetKoin,
    GetContext,
    CurrentScope,
    CreateScope,
    /// Opens the scope of the calling class, with its archetype.
    OwnScope(Option<&'static str>),
    GetScope,
    LinkTo,
    Qualifier,
    ParametersOf,
    AddParameter,
    ReadParameter,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct LookupForm {
    pub lazy: bool,
    pub optional: bool,
    pub all: bool,
    pub view_model: bool,
    /// A composable, which takes its container and scope from the composition.
    pub composed: bool,
}

const GET: LookupForm = LookupForm { lazy: false, optional: false, all: false, view_model: false, composed: false };
const INJECT: LookupForm = LookupForm { lazy: true, ..GET };
const RESOLVERS: &[Role] = &[Role::Koin, Role::Scope];
const ANY_RESOLVER: &[Role] = &[Role::Koin, Role::Scope, Role::Context, Role::Imported];
const BUILDER: &[Role] = &[Role::Builder];
const APP: &[Role] = &[Role::Application];
const IMPORTED: &[Role] = &[Role::Imported];
const STATIC: &[Role] = &[Role::Imported, Role::Context];

const FUNCTIONS: &[(&str, &[Role], Api)] = &[
    ("module lazyModule", IMPORTED, Api::Module),
    ("includes", BUILDER, Api::Includes),
    ("single", BUILDER, Api::Define("single")),
    ("factory", BUILDER, Api::Define("factory")),
    ("scoped", BUILDER, Api::Define("scoped")),
    ("viewModel", BUILDER, Api::Define("viewModel")),
    ("worker", BUILDER, Api::Define("worker")),
    ("fragment", BUILDER, Api::Define("fragment")),
    ("singleOf", BUILDER, Api::DefineByReference("single")),
    ("factoryOf", BUILDER, Api::DefineByReference("factory")),
    ("scopedOf", BUILDER, Api::DefineByReference("scoped")),
    ("viewModelOf", BUILDER, Api::DefineByReference("viewModel")),
    ("workerOf", BUILDER, Api::DefineByReference("worker")),
    ("fragmentOf", BUILDER, Api::DefineByReference("fragment")),
    ("navigation", BUILDER, Api::Navigation),
    ("scope", BUILDER, Api::ScopeBlock(None)),
    ("activityScope", BUILDER, Api::ScopeBlock(Some(ACTIVITY_SCOPE))),
    ("activityRetainedScope", BUILDER, Api::ScopeBlock(Some(RETAINED_SCOPE))),
    ("fragmentScope", BUILDER, Api::ScopeBlock(Some(FRAGMENT_SCOPE))),
    ("viewModelScope", BUILDER, Api::ScopeBlock(Some(VIEW_MODEL_SCOPE))),
    ("requestScope", BUILDER, Api::ScopeBlock(Some(REQUEST_SCOPE))),
    ("navigationScope", BUILDER, Api::ScopeBlock(Some(NAVIGATION_SCOPE))),
    ("bind binds", &[Role::Definition, Role::Options], Api::Bind),
    ("withOptions onOptions", &[Role::Definition], Api::WithOptions),
    ("named", &[Role::Options], Api::Rename),
    ("createdAtStart", &[Role::Options], Api::Eager),
    ("override", &[Role::Definition, Role::Options], Api::Override),
    ("onClose", &[Role::Definition, Role::Options], Api::Passthrough),
    ("startKoin onKoinStartup koin", STATIC, Api::Start { is_global: true }),
    ("koinApplication", IMPORTED, Api::Start { is_global: false }),
    ("init", APP, Api::Start { is_global: false }),
    ("KoinApplication KoinMultiplatformApplication", IMPORTED, Api::ComposeStart),
    ("koinConfiguration KoinConfiguration", IMPORTED, Api::Configuration),
    ("moduleConfiguration", IMPORTED, Api::Configuration),
    ("includes moduleConfiguration", APP, Api::Configure),
    ("withConfiguration", APP, Api::WithConfiguration),
    ("modules lazyModules", APP, Api::Modules),
    ("module", APP, Api::AnnotatedModule),
    ("defaultModule", APP, Api::DefaultModule),
    ("allowOverride strictOverride", APP, Api::AllowOverride),
    ("androidContext", APP, Api::Supply(&[ANDROID_CONTEXT, ANDROID_APPLICATION])),
    ("fragmentFactory", APP, Api::Supply(&["androidx.fragment.app.FragmentFactory"])),
    ("viewModelScopeFactory", IMPORTED, Api::Option),
    ("properties fileProperties environmentProperties androidFileProperties", APP, Api::SetProperties),
    ("bridge", APP, Api::Bridge),
    (
        "logger printLogger androidLogger slf4jLogger workManagerFactory options createEagerInstances",
        APP,
        Api::Passthrough,
    ),
    ("loadKoinModules rememberKoinModules koinModules", STATIC, Api::LoadLater),
    ("loadModules", &[Role::Koin], Api::LoadLater),
    ("koinModule", IMPORTED, Api::ModuleLater),
    ("declare", RESOLVERS, Api::Declare),
    ("get getWithParameters", &[Role::Koin, Role::Scope, Role::Imported], Api::Lookup(GET)),
    ("get", &[Role::Context], Api::GetContext),
    ("getOrNull", &[Role::Context], Api::GetContext),
    ("inject", ANY_RESOLVER, Api::Lookup(INJECT)),
    ("getOrNull", ANY_RESOLVER, Api::Lookup(LookupForm { optional: true, ..GET })),
    ("injectOrNull", ANY_RESOLVER, Api::Lookup(LookupForm { optional: true, ..INJECT })),
    ("getAll", RESOLVERS, Api::Lookup(LookupForm { all: true, ..GET })),
    (
        "viewModel activityViewModel sharedViewModel stateViewModel sharedStateViewModel koinNavGraphViewModel \
         viewModelForClass",
        STATIC,
        Api::Lookup(LookupForm { view_model: true, ..INJECT }),
    ),
    (
        "getViewModel getActivityViewModel getSharedViewModel getStateViewModel getSharedStateViewModel",
        STATIC,
        Api::Lookup(LookupForm { view_model: true, ..GET }),
    ),
    ("koinInject rememberKoinInject koinActivityInject", IMPORTED, Api::Lookup(LookupForm { composed: true, ..GET })),
    (
        "koinViewModel koinNavViewModel koinActivityViewModel sharedKoinViewModel koinScreenModel getScreenModel \
         koinNavigatorScreenModel getNavigatorScreenModel",
        IMPORTED,
        Api::Lookup(LookupForm { composed: true, view_model: true, ..GET }),
    ),
    ("androidContext", &[Role::Scope], Api::LookupOf(ANDROID_CONTEXT)),
    ("androidApplication", &[Role::Scope], Api::LookupOf(ANDROID_APPLICATION)),
    ("new", &[Role::Scope], Api::New),
    ("create", &[Role::Scope], Api::Create),
    ("getProperty", &[Role::Scope], Api::GetProperty),
    ("setProperty", &[Role::Koin], Api::SetProperty),
    ("getKoin getKoinOrNull", &[Role::Scope, Role::Context, Role::Imported], Api::GetKoin),
    ("defaultContext", &[Role::Context], Api::Passthrough),
    ("currentKoinScope rememberKoinScope getKoinScope requireScopeActivity", IMPORTED, Api::CurrentScope),
    ("createScope getOrCreateScope", &[Role::Koin], Api::CreateScope),
    ("createScope getOrCreateScope newScope serviceScope createServiceScope", IMPORTED, Api::OwnScope(None)),
    ("activityScope createActivityScope", IMPORTED, Api::OwnScope(Some(ACTIVITY_SCOPE))),
    ("activityRetainedScope createActivityRetainedScope", IMPORTED, Api::OwnScope(Some(RETAINED_SCOPE))),
    ("fragmentScope createFragmentScope", IMPORTED, Api::OwnScope(Some(FRAGMENT_SCOPE))),
    ("viewModelScope", IMPORTED, Api::OwnScope(Some(VIEW_MODEL_SCOPE))),
    ("getScope getScopeOrNull", &[Role::Koin, Role::Scope, Role::Imported], Api::GetScope),
    ("linkTo", &[Role::Scope], Api::LinkTo),
    ("named qualifier _q StringQualifier TypeQualifier typeQualifier", IMPORTED, Api::Qualifier),
    ("parametersOf parameterArrayOf parameterSetOf emptyParametersHolder", IMPORTED, Api::ParametersOf),
    ("add insert", &[Role::Parameters], Api::AddParameter),
    (
        "get getOrNull elementAt component1 component2 component3 component4 component5",
        &[Role::Parameters],
        Api::ReadParameter,
    ),
];

/// The functions that Koin's classes declare themselves, and that no extension can hide.
const MEMBERS: &str = "single factory scoped scope includes modules get getOrNull getAll inject injectOrNull declare \
                       createScope getOrCreateScope getScope getScopeOrNull linkTo getProperty setProperty loadModules";

pub(crate) const LATE_LOADERS: &[&str] = &["loadKoinModules", "loadModules", "rememberKoinModules", "koinModules"];

type Meanings = Vec<(&'static [Role], Api)>;

static BY_NAME: LazyLock<FxHashMap<&'static str, Meanings>> = LazyLock::new(|| {
    let mut table = FxHashMap::<_, Meanings>::default();
    for &(names, roles, api) in FUNCTIONS {
        names.split_ascii_whitespace().for_each(|name| table.entry(name).or_default().push((roles, api)));
    }
    table
});

pub(super) fn meaning(name: &str, role: Role) -> Option<Api> {
    BY_NAME.get(name)?.iter().find(|(roles, _)| roles.contains(&role)).map(|(_, api)| *api)
}

pub(crate) fn is_api_package(package: Name) -> bool {
    package.as_str().starts_with("org.koin.")
        || package == name!("org.koin")
        || INTEGRATIONS.contains(&package.as_str())
}

pub(super) fn is_member(name: &str) -> bool {
    MEMBERS.split_ascii_whitespace().any(|member| member == name)
}

pub(crate) fn is_function_name(word: &str) -> bool {
    BY_NAME.contains_key(word)
}

pub(crate) fn makes_parameters(word: &str) -> bool {
    meaning(word, Role::Imported) == Some(Api::ParametersOf)
}

pub(crate) fn adds_parameter(word: &str) -> bool {
    meaning(word, Role::Parameters) == Some(Api::AddParameter)
}

/// A function that needs no import, on a container or scope that may go by any name.
pub(crate) fn is_container_member(word: &str) -> bool {
    matches!(
        word,
        "get"
            | "getOrNull"
            | "getAll"
            | "inject"
            | "injectOrNull"
            | "declare"
            | "linkTo"
            | "createScope"
            | "getOrCreateScope"
            | "setProperty"
            | "loadModules"
            | "module"
            | "includes"
    )
}

pub(crate) fn gives_container(word: &str) -> bool {
    matches!(
        word,
        "koinApplication" | "createScope" | "getOrCreateScope" | "newScope" | "activityScope" | "fragmentScope"
    )
}

/// Whether a word, as a file spells it, makes or loads a module.
pub(crate) fn concerns_modules(word: &str, file: &File) -> bool {
    let is_about_modules = |word: &str| {
        matches!(word, "module" | "lazyModule" | "koinModule" | "includes") || LATE_LOADERS.contains(&word)
    };
    is_about_modules(word)
        || Name::existing(word)
            .is_some_and(|name| file.imported(name).iter().any(|(_, original)| is_about_modules(original.as_str())))
}

/// The words by which a file can start a container.
pub(crate) fn start_words(file: &File) -> Vec<&'static str> {
    const COMPOSE_STARTS: [&str; 2] = ["KoinApplication", "KoinMultiplatformApplication"];
    let mut words = vec!["startKoin", "koinApplication", "onKoinStartup"];
    if file.spells_out("org.koin.ktor.") {
        words.extend(["install", "koin"]);
    }
    if file.spells_out("org.koin.compose.") {
        words.extend(COMPOSE_STARTS);
    }
    for import in file.source.imports.iter().filter(|import| import.parent.as_str().starts_with("org.koin.")) {
        let is_ktor = import.parent.as_str().starts_with("org.koin.ktor");
        match import.name.map(Name::as_str) {
            Some("Koin" | "KoinIsolated") if is_ktor => words.push("install"),
            Some("KoinApplication") if import.parent == name!("org.koin.core") => words.push("init"),
            Some("KoinApplication") if !import.parent.as_str().contains("compose") => {}
            Some(name) if matches!(meaning(name, Role::Imported), Some(Api::Start { .. } | Api::ComposeStart)) => {
                words.push(import.alias.map_or(name, Name::as_str));
            }
            None if is_ktor => words.extend(["install", "koin"]),
            None => words.extend(COMPOSE_STARTS),
            Some(_) => {}
        }
    }
    words
}

pub(super) fn role_of(ty: &Type) -> Option<Role> {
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
            | "StandAloneContext"
            | "ViewModelCompat"
            | "SharedViewModelCompat"
            | "ScopeCompat" => Role::Context,
            _ => return None,
        },
    })
}

pub(crate) fn is_dsl_type(ty: &Type) -> bool {
    role_of(ty).is_some()
}

pub(crate) fn is_module_type(ty: &Type) -> bool {
    ty.is(name!(MODULE)) || ty.is(name!("org.koin.core.module.LazyModule"))
}

/// What one of Koin's typealiases stands for.
pub(crate) fn expand_alias<'a>(alias: &Type<'a>, arguments: &[Type<'a>]) -> Option<Type<'a>> {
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

/// Whether a `catch` is there for a lookup that may fail. A catch-all around a long stretch of code is there for
/// something else, and only hides the fault.
pub(crate) fn guards_lookups(caught: &Binding, body: &Expr, file: &File) -> bool {
    const MAX_GUARDED_STATEMENTS: usize = 4;
    let is_short = !matches!(&body.kind, ExprKind::Block(statements) if statements.len() > MAX_GUARDED_STATEMENTS);
    match caught.declared_type.as_ref().map(|class| file.original(Name::new(written_name(class))).as_str()) {
        Some("NoDefinitionFoundException" | "NoBeanDefFoundException") => true,
        Some("Exception" | "Throwable") | None => is_short,
        Some(_) => false,
    }
}
