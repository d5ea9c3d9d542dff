//! What Koin's functions and annotations mean, recorded as drafts and then written as facts.

mod annotated;
mod annotations;
mod api;
mod damage;
mod definitions;
mod dispatch;
mod drafts;
mod generation;
mod injection;
mod ksp;
mod lookups;
mod modules;
mod naming;
mod output;
mod passed;
mod scopes;
mod start;
mod values;
mod whereabouts;

pub(crate) use api::{
    LATE_LOADERS, adds_parameter, concerns_modules, expand_alias, gives_container, guards_lookups, is_api_package,
    is_container_member, is_dsl_type, is_function_name, is_module_type, makes_parameters, start_words,
};
pub(crate) use drafts::{DefinitionIndex, Drafts, IfRunning};
pub(crate) use generation::imports_plugin;
pub use generation::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub(crate) use naming::reach_of_library;
pub(crate) use output::{Output, Start};
pub(crate) use values::{KoinValue, enclosing_definition, hole_reach, is_acted_on, is_configuration};
