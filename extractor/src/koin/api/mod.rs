//! What each of Koin's functions means, and the questions that are answered from that.

mod classes;
mod table;

use std::sync::LazyLock;

use kotlin::index::File;
use kotlin::semantics::written_name;
use kotlin::syntax::{Binding, Expr, ExprKind};
use rustc_hash::FxHashMap;

pub(super) use self::classes::*;
use crate::{Name, name};

/// Packages of navigation libraries whose functions ask Koin just as its own do.
const INTEGRATIONS: &[&str] = &["cafe.adriel.voyager.koin", "moe.tlaster.precompose.koin"];

/// Ktor's function that installs a plugin, and Koin's plugins for it.
pub(super) const KTOR_INSTALL: &str = "install";
pub(super) const KTOR_PLUGINS: &[&str] = &["Koin", "KoinIsolated"];

/// What a function is called on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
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
    /// `KoinAndroidApplication.create(context)`.
    AndroidStart,
    /// Ktor's `koin { }`. Since Koin 4.1 it gives the container, if it has no block.
    KtorBlock,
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
    /// Requests the `Context` at once.
    WorkerFactory,
    /// Gives the composables in its content a container.
    IsolatedContext,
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
    /// Gives an object of its type argument.
    Cast,
    /// Calls its block with the container.
    WithContainer,
    /// Adds code that may answer any lookup.
    Extend,
    CreateScope,
    /// Opens the scope of the calling class, with its archetype.
    OwnScope(Option<&'static str>),
    GetScope,
    LinkTo,
    Qualifier,
    ParametersOf,
    ParametersHolder,

    AddParameter,
    ReadParameter,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct LookupForm {
    pub lazy: bool,
    pub optional: bool,
    pub all: bool,
    pub view_model: bool,
    /// The view model is kept by another owner, such as the activity.
    pub shared: bool,
    /// A composable, which takes its container and scope from the composition.
    pub composed: bool,
    /// It asks a scope that the call does not name.
    pub in_some_scope: bool,
    /// How many arguments stand before the qualifier, apart from the class.
    pub before_qualifier: usize,
}

type Meanings = Vec<(&'static [Role], Api, u8)>;

static BY_NAME: LazyLock<FxHashMap<&'static str, Meanings>> = LazyLock::new(|| {
    let mut table = FxHashMap::<_, Meanings>::default();
    for &(names, roles, api, flags) in table::FUNCTIONS {
        names.split_ascii_whitespace().for_each(|name| table.entry(name).or_default().push((roles, api, flags)));
    }
    table
});

fn meanings(name: &str) -> impl Iterator<Item = (&'static [Role], Api, u8)> {
    BY_NAME.get(name).into_iter().flatten().copied()
}

pub(super) fn meaning(name: &str, role: Role) -> Option<Api> {
    meanings(name).find(|(roles, ..)| roles.contains(&role)).map(|(_, api, _)| api)
}

fn flagged(name: &str, flag: u8) -> Option<Api> {
    meanings(name).find(|(.., flags)| flags & flag != 0).map(|(_, api, _)| api)
}

pub(super) fn names_of(wanted: Api) -> impl Iterator<Item = &'static str> {
    let rows = table::FUNCTIONS.iter().filter(move |(_, _, api, _)| *api == wanted);
    rows.flat_map(|(names, ..)| names.split_ascii_whitespace())
}

/// The meaning of the compiler plugin's function of this name.
pub(super) fn in_plugin(name: &str) -> Option<Api> {
    flagged(name, table::PLUGIN)
}

pub(super) fn is_generated_by_ksp(name: &str) -> bool {
    flagged(name, table::KSP).is_some()
}

/// Whether other libraries have a function of this name too.
pub(super) fn is_common(name: &str) -> bool {
    flagged(name, table::COMMON).is_some()
}

pub(crate) fn is_api_package(package: Name) -> bool {
    package.as_str().starts_with("org.koin.")
        || package == name!("org.koin")
        || INTEGRATIONS.contains(&package.as_str())
}

pub(super) fn is_ktor_package(package: Name) -> bool {
    package.as_str().starts_with("org.koin.ktor")
}

pub(super) fn is_member(name: &str) -> bool {
    flagged(name, table::MEMBER).is_some()
}

pub(crate) fn is_function_name(word: &str) -> bool {
    BY_NAME.contains_key(word)
}

/// Whether nothing is known of what a function of Koin's does.
pub(super) fn is_unknown_function(name: &str) -> bool {
    !is_function_name(name) && !table::HARMLESS.split_ascii_whitespace().any(|it| it == name)
}

/// Whether a function defines, loads or requests something.
pub(super) fn changes_verdict(name: &str) -> bool {
    use Api::{Declare, Define, DefineByReference, LoadLater, Lookup, LookupOf, Module, New};
    meanings(name).any(|(_, api, _)| {
        matches!(api, Module | Define(_) | DefineByReference(_) | LoadLater | Declare | Lookup(_) | LookupOf(_) | New)
    })
}

pub(crate) fn makes_parameters(word: &str) -> bool {
    meaning(word, Role::Imported) == Some(Api::ParametersOf)
}

pub(crate) fn adds_parameter(word: &str) -> bool {
    meaning(word, Role::Parameters) == Some(Api::AddParameter)
}

/// A function that needs no import, on a container, scope or module that may go by any name.
pub(crate) fn is_container_member(word: &str) -> bool {
    meanings(word).any(|(roles, api, flags)| {
        let is_on_container = roles.contains(&Role::Koin) || roles.contains(&Role::Scope);
        (is_on_container && flags & table::MEMBER != 0) || matches!(api, Api::Module | Api::Includes | Api::Modules)
    })
}

pub(crate) fn gives_container(word: &str) -> bool {
    meanings(word).any(|(roles, api, _)| {
        matches!(api, Api::Start { is_global: false } | Api::CreateScope | Api::OwnScope(_))
            && roles != [Role::Application]
    })
}

/// Whether a word, as a file spells it, makes or loads a module.
pub(crate) fn concerns_modules(word: &str, file: &File) -> bool {
    let is_about_modules = |word: &str| {
        meanings(word).any(|(_, api, _)| matches!(api, Api::Module | Api::ModuleLater | Api::Includes | Api::LoadLater))
    };
    is_about_modules(word)
        || Name::existing(word)
            .is_some_and(|name| file.imported(name).iter().any(|(_, original)| is_about_modules(original.as_str())))
}

/// Every file that can start a container holds one of these words.
pub(crate) fn starting_words() -> impl Iterator<Item = &'static str> {
    let starts = [Api::Start { is_global: true }, Api::Start { is_global: false }, Api::ComposeStart, Api::KtorBlock];
    let functions = starts.into_iter().flat_map(names_of).filter(|name| meaning(name, Role::Imported).is_some());
    functions.chain(KTOR_PLUGINS.iter().copied()).chain(["KoinAndroidApplication"])
}

/// The words by which a file can start a container.
pub(crate) fn start_words(file: &File) -> Vec<&'static str> {
    let starts = [true, false].into_iter().flat_map(|is_global| names_of(Api::Start { is_global }));
    let mut words: Vec<_> = starts.filter(|name| meaning(name, Role::Imported).is_some()).collect();
    let ktor_words = || names_of(Api::KtorBlock).chain([KTOR_INSTALL]);
    if file.spells_out("org.koin.ktor.") {
        words.extend(ktor_words());
    }
    if file.spells_out("org.koin.compose.") {
        words.extend(names_of(Api::ComposeStart));
    }
    for import in file.source.imports.iter().filter(|import| import.parent.as_str().starts_with("org.koin.")) {
        let is_ktor = is_ktor_package(import.parent);
        match import.name.map(Name::as_str) {
            Some(plugin) if is_ktor && KTOR_PLUGINS.contains(&plugin) => words.push(KTOR_INSTALL),
            Some("KoinAndroidApplication") => words.extend(names_of(Api::AndroidStart)),
            Some("KoinApplication") if import.parent == name!("org.koin.core") => words.push("init"),
            Some("KoinApplication") if !import.parent.as_str().contains("compose") => {}
            Some(name)
                if matches!(
                    meaning(name, Role::Imported),
                    Some(Api::Start { .. } | Api::ComposeStart | Api::KtorBlock)
                ) =>
            {
                words.push(import.alias.map_or(name, Name::as_str));
            }
            None if is_ktor => words.extend(ktor_words()),
            None => words.extend(names_of(Api::ComposeStart)),
            Some(_) => {}
        }
    }
    words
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
