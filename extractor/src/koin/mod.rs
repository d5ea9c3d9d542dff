//! What Koin's functions and annotations mean, recorded as drafts and then written as facts.
//!
//! `domain` is the way in from the interpreter, and `walk` from the workspace.

mod annotated;
mod annotations;
mod api;
mod audit;
mod callers;
mod conditions;
mod containers;
mod contents;
mod damage;
mod definitions;
mod dispatch;
mod domain;
mod drafts;
mod fallbacks;
mod framework;
mod generation;
mod ids;
mod inherited_loads;
mod injection;
mod ksp;
mod lookups;
mod modules;
mod naming;
mod output;
mod passed;
mod relevance;
mod scopes;
mod start;
mod values;
mod walk;
mod whereabouts;
mod wrappers;

pub(crate) use api::{start_words, starting_words};
pub(crate) use domain::Extractor;
pub(crate) use drafts::{Drafts, IfRunning};
pub(crate) use framework::resolver;
pub(crate) use generation::imports_plugin;
pub use generation::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub(crate) use output::{Output, Start, finish};
pub(crate) use relevance::{Relevance, Relevant};
pub(crate) use walk::{walk_entry, walk_file};
