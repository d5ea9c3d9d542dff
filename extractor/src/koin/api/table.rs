//! The one table of Koin's functions. Every list of their names is derived from it.

use super::classes::*;
use super::{Api, LookupForm, Role};

/// Koin's class declares it, so it needs no import and no extension can hide it.
pub(super) const MEMBER: u8 = 1;
/// The compiler plugin has a form of it, which it replaces.
pub(super) const PLUGIN: u8 = 2;
/// KSP generates a form of it.
pub(super) const KSP: u8 = 4;
/// Other libraries have a function of this name too.
pub(super) const COMMON: u8 = 8;

const GET: LookupForm = LookupForm {
    lazy: false,
    optional: false,
    all: false,
    view_model: false,
    shared: false,
    composed: false,
    in_some_scope: false,
    before_qualifier: 0,
};

const VIEW_MODEL: LookupForm = LookupForm { view_model: true, ..GET };

const SHARED: LookupForm = LookupForm { shared: true, ..VIEW_MODEL };

const INJECT: LookupForm = LookupForm { lazy: true, ..GET };

const PROVIDERS: &[Role] = &[Role::Koin, Role::Scope];

const ANY_PROVIDER: &[Role] = &[Role::Koin, Role::Scope, Role::Context, Role::Imported];

const BUILDER: &[Role] = &[Role::Builder];

const APP: &[Role] = &[Role::Application];

const IMPORTED: &[Role] = &[Role::Imported];

const STATIC: &[Role] = &[Role::Imported, Role::Context];

/// Names, what they are called on, what they mean, and their flags.
pub(super) const FUNCTIONS: &[(&str, &[Role], Api, u8)] = &[
    ("module lazyModule Module", IMPORTED, Api::Module, 0),
    ("includes", BUILDER, Api::Includes, MEMBER),
    ("single", BUILDER, Api::Define("single"), MEMBER | PLUGIN),
    ("factory", BUILDER, Api::Define("factory"), MEMBER | PLUGIN),
    ("scoped", BUILDER, Api::Define("scoped"), MEMBER | PLUGIN),
    ("viewModel", BUILDER, Api::Define("viewModel"), PLUGIN),
    ("worker", BUILDER, Api::Define("worker"), PLUGIN),
    ("fragment", BUILDER, Api::Define("fragment"), 0),
    ("buildSingle", BUILDER, Api::Define("single"), 0),
    ("buildFactory", BUILDER, Api::Define("factory"), 0),
    ("buildScoped", BUILDER, Api::Define("scoped"), 0),
    ("buildViewModel", BUILDER, Api::Define("viewModel"), 0),
    ("buildWorker", BUILDER, Api::Define("worker"), 0),
    ("singleOf", BUILDER, Api::DefineByReference("single"), 0),
    ("factoryOf", BUILDER, Api::DefineByReference("factory"), 0),
    ("scopedOf", BUILDER, Api::DefineByReference("scoped"), 0),
    ("viewModelOf", BUILDER, Api::DefineByReference("viewModel"), 0),
    ("workerOf", BUILDER, Api::DefineByReference("worker"), 0),
    ("fragmentOf", BUILDER, Api::DefineByReference("fragment"), 0),
    ("navigation", BUILDER, Api::Navigation, 0),
    ("scope", BUILDER, Api::ScopeBlock(None), MEMBER),
    ("activityScope", BUILDER, Api::ScopeBlock(Some(ACTIVITY_SCOPE)), 0),
    ("activityRetainedScope", BUILDER, Api::ScopeBlock(Some(RETAINED_SCOPE)), 0),
    ("fragmentScope", BUILDER, Api::ScopeBlock(Some(FRAGMENT_SCOPE)), 0),
    ("viewModelScope", BUILDER, Api::ScopeBlock(Some(VIEW_MODEL_SCOPE)), 0),
    ("requestScope", BUILDER, Api::ScopeBlock(Some(REQUEST_SCOPE)), 0),
    ("navigationScope", BUILDER, Api::ScopeBlock(Some(NAVIGATION_SCOPE)), 0),
    ("bind binds", &[Role::Definition, Role::Options], Api::Bind, 0),
    ("withOptions onOptions", &[Role::Definition], Api::WithOptions, 0),
    ("named", &[Role::Options], Api::Rename, 0),
    ("createdAtStart", &[Role::Options], Api::Eager, 0),
    ("override", &[Role::Definition, Role::Options], Api::Override, 0),
    ("onClose", &[Role::Definition, Role::Options], Api::Passthrough, 0),
    ("startKoin", STATIC, Api::Start { is_global: true }, PLUGIN | KSP),
    ("onKoinStartup", STATIC, Api::Start { is_global: true }, 0),
    ("koin", STATIC, Api::KtorBlock, 0),
    ("koinApplication", IMPORTED, Api::Start { is_global: false }, PLUGIN | KSP),
    ("create", &[Role::Context], Api::AndroidStart, 0),
    ("init", APP, Api::Start { is_global: false }, 0),
    ("KoinApplication KoinMultiplatformApplication", IMPORTED, Api::ComposeStart, 0),
    ("koinConfiguration", IMPORTED, Api::Configuration, PLUGIN | KSP),
    ("KoinConfiguration", IMPORTED, Api::Configuration, 0),
    ("moduleConfiguration", IMPORTED, Api::Configuration, 0),
    ("includes", APP, Api::Configure, MEMBER),
    ("moduleConfiguration", APP, Api::Configure, 0),
    ("withConfiguration", APP, Api::WithConfiguration, PLUGIN),
    ("modules", APP, Api::Modules, MEMBER | PLUGIN),
    ("lazyModules", APP, Api::Modules, 0),
    ("module", APP, Api::AnnotatedModule, PLUGIN),
    ("defaultModule", APP, Api::DefaultModule, 0),
    ("allowOverride strictOverride", APP, Api::AllowOverride, 0),
    ("androidContext", APP, Api::Supply(&[ANDROID_CONTEXT, ANDROID_APPLICATION]), 0),
    ("fragmentFactory", APP, Api::Supply(&["androidx.fragment.app.FragmentFactory"]), 0),
    ("workManagerFactory", APP, Api::WorkerFactory, 0),
    ("KoinIsolatedContext", IMPORTED, Api::IsolatedContext, 0),
    ("viewModelScopeFactory", IMPORTED, Api::Option, 0),
    ("properties fileProperties environmentProperties androidFileProperties", APP, Api::SetProperties, 0),
    ("bridge", APP, Api::Bridge, 0),
    ("logger printLogger androidLogger slf4jLogger options createEagerInstances", APP, Api::Passthrough, 0),
    ("loadKoinModules rememberKoinModules koinModules", STATIC, Api::LoadLater, 0),
    ("loadModules", &[Role::Koin], Api::LoadLater, MEMBER),
    ("koinModule", IMPORTED, Api::ModuleLater, 0),
    ("declare", PROVIDERS, Api::Declare, MEMBER),
    ("declare declareMock", IMPORTED, Api::Declare, 0),
    ("get", &[Role::Koin, Role::Scope, Role::Imported], Api::Lookup(GET), MEMBER | COMMON),
    ("getWithParameters", &[Role::Koin, Role::Scope, Role::Imported], Api::Lookup(GET), 0),
    ("get", &[Role::Context], Api::GetContext, MEMBER),
    ("getOrNull", &[Role::Context], Api::GetContext, MEMBER),
    ("inject", ANY_PROVIDER, Api::Lookup(INJECT), MEMBER | COMMON),
    ("getOrNull", ANY_PROVIDER, Api::Lookup(LookupForm { optional: true, ..GET }), MEMBER | COMMON),
    ("injectOrNull", ANY_PROVIDER, Api::Lookup(LookupForm { optional: true, ..INJECT }), MEMBER),
    ("getAll", PROVIDERS, Api::Lookup(LookupForm { all: true, ..GET }), MEMBER | COMMON),
    ("viewModel", STATIC, Api::Lookup(LookupForm { view_model: true, ..INJECT }), COMMON),
    ("stateViewModel viewModelForClass", STATIC, Api::Lookup(LookupForm { lazy: true, ..VIEW_MODEL }), 0),
    ("getViewModel getStateViewModel", STATIC, Api::Lookup(VIEW_MODEL), 0),
    (
        "activityViewModel sharedViewModel sharedStateViewModel",
        STATIC,
        Api::Lookup(LookupForm { lazy: true, ..SHARED }),
        0,
    ),
    ("getActivityViewModel getSharedViewModel getSharedStateViewModel", STATIC, Api::Lookup(SHARED), 0),
    ("koinActivityViewModel sharedKoinViewModel", IMPORTED, Api::Lookup(LookupForm { composed: true, ..SHARED }), 0),
    (
        "koinNavGraphViewModel KoinViewModelFactory",
        IMPORTED,
        Api::Lookup(LookupForm { lazy: true, before_qualifier: 1, ..VIEW_MODEL }),
        0,
    ),
    (
        "getLazyViewModelForClass",
        IMPORTED,
        Api::Lookup(LookupForm { lazy: true, before_qualifier: 2, ..VIEW_MODEL }),
        0,
    ),
    ("resolveViewModel", IMPORTED, Api::Lookup(LookupForm { before_qualifier: 3, ..VIEW_MODEL }), 0),
    ("koinActivityInject", IMPORTED, Api::Lookup(LookupForm { in_some_scope: true, ..GET }), 0),
    ("koinInject rememberKoinInject", IMPORTED, Api::Lookup(LookupForm { composed: true, ..GET }), 0),
    (
        "koinViewModel koinNavViewModel koinScreenModel getScreenModel koinNavigatorScreenModel getNavigatorScreenModel",
        IMPORTED,
        Api::Lookup(LookupForm { composed: true, view_model: true, ..GET }),
        0,
    ),
    ("androidContext", &[Role::Scope], Api::LookupOf(ANDROID_CONTEXT), 0),
    ("androidApplication", &[Role::Scope], Api::LookupOf(ANDROID_APPLICATION), 0),
    ("new", &[Role::Scope], Api::New, 0),
    ("create", &[Role::Scope], Api::Create, PLUGIN),
    ("getProperty", &[Role::Scope], Api::GetProperty, MEMBER),
    ("setProperty", &[Role::Koin], Api::SetProperty, MEMBER),
    ("getKoin getKoinOrNull", &[Role::Scope, Role::Context, Role::Imported], Api::GetKoin, 0),
    ("defaultContext", &[Role::Context], Api::Passthrough, 0),
    ("currentKoinScope rememberKoinScope rememberCurrentKoinScope getKoinScope", IMPORTED, Api::CurrentScope, 0),
    ("requireScopeActivity", IMPORTED, Api::Cast, 0),
    ("onKoinStarted runOnKoinStarted", &[Role::Koin], Api::WithContainer, 0),
    ("addResolutionExtension", &[Role::Koin], Api::Extend, MEMBER),
    ("createScope getOrCreateScope", &[Role::Koin], Api::CreateScope, MEMBER),
    ("createScope getOrCreateScope newScope serviceScope createServiceScope", IMPORTED, Api::OwnScope(None), 0),
    ("activityScope createActivityScope", IMPORTED, Api::OwnScope(Some(ACTIVITY_SCOPE)), 0),
    ("activityRetainedScope createActivityRetainedScope", IMPORTED, Api::OwnScope(Some(RETAINED_SCOPE)), 0),
    ("fragmentScope createFragmentScope", IMPORTED, Api::OwnScope(Some(FRAGMENT_SCOPE)), 0),
    ("viewModelScope", IMPORTED, Api::OwnScope(Some(VIEW_MODEL_SCOPE)), 0),
    ("getScope getScopeOrNull", &[Role::Koin, Role::Scope, Role::Imported], Api::GetScope, MEMBER),
    ("linkTo", &[Role::Scope], Api::LinkTo, MEMBER),
    ("named qualifier _q StringQualifier TypeQualifier typeQualifier", IMPORTED, Api::Qualifier, 0),
    ("parametersOf parameterArrayOf parameterSetOf emptyParametersHolder", IMPORTED, Api::ParametersOf, 0),
    ("ParametersHolder", IMPORTED, Api::ParametersHolder, 0),
    ("add insert", &[Role::Parameters], Api::AddParameter, 0),
    ("get getOrNull", &[Role::Parameters], Api::ReadParameter, MEMBER),
    ("elementAt component1 component2 component3 component4 component5", &[Role::Parameters], Api::ReadParameter, 0),
];

/// Koin's functions whose calls need no meaning: they request nothing that can be missing, or their import says all.
/// A call of any other that the table lacks is an unknown.
pub(super) const HARMLESS: &str = include_str!("harmless.txt");
