//! What name resolution must know of Koin's own classes, whose sources are not in the repository.

use kotlin::index::{Codebase, View};
use kotlin::resolve::{Framework, Resolver};
use kotlin::semantics::Type;

use super::api;
use crate::{Name, name};

pub(super) static FRAMEWORK: Framework = Framework {
    package: "org.koin.",
    classes: CLASSES,
    supertypes: SUPERTYPES,
    expand_alias: api::expand_alias,
    is_final: api::is_dsl_type,
    is_collected: api::is_module_type,
    is_callable: |ty| ty.is(name!(api::CONFIGURATION)),
    has_state,
    is_guard: api::guards_lookups,
};

const CLASSES: &[(&str, &str)] = &[
    ("org.koin.core", "Koin KoinApplication"),
    ("org.koin.core.component", "KoinComponent KoinScopeComponent"),
    ("org.koin.core.context", "GlobalContext KoinContext"),
    ("org.koin.core.definition", "BeanDefinition Definition KoinDefinition"),
    ("org.koin.core.module", "LazyModule Module"),
    ("org.koin.core.module.dsl", "DefinitionOptions OptionDSL"),
    ("org.koin.core.parameter", "ParametersDefinition ParametersHolder"),
    ("org.koin.core.qualifier", "Qualifier QualifierValue StringQualifier TypeQualifier"),
    ("org.koin.core.scope", "Scope ScopeID"),
    ("org.koin.java", "KoinJavaComponent"),
    ("org.koin.mp", "KoinPlatform KoinPlatformTools"),
    ("org.koin.dsl", "KoinAppDeclaration KoinConfiguration ModuleDeclaration ScopeDSL"),
    ("org.koin.android.annotation", "ActivityRetainedScope ActivityScope FragmentScope KoinViewModel KoinWorker"),
    (
        "org.koin.core.annotation",
        "ComponentScan Configuration Factory InjectedParam KoinApplication KoinViewModel KoinWorker Module Monitor Named \
         Property PropertyValue Provided Qualifier Scope ScopeId Scoped Single Singleton ViewModelScope",
    ),
];

const SUPERTYPES: &[(&str, &str)] = &[
    ("org.koin.core.component.KoinComponent", ""),
    ("org.koin.core.component.KoinScopeComponent", "org.koin.core.component.KoinComponent"),
];

fn has_state(ty: &Type) -> bool {
    let is_koin = |name: Name| ["org.koin.core.", "org.koin.dsl."].iter().any(|start| name.as_str().starts_with(start));
    ty.name().is_some_and(is_koin)
}

/// For questions about names and supertypes that need no evaluation.
pub(crate) fn resolver<'a>(codebase: &'a dyn Codebase, view: &'a View) -> Resolver<'a> {
    Resolver::new(codebase, view, &FRAMEWORK)
}
