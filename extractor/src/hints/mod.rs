//! Dependencies, presented to the resolver as Kotlin.
//!
//! What a library says about Koin joins the repository as one more project: the reduced sources of a hint file, or
//! stubs of a compiled library's annotated classes. Any other class becomes a stub only when the resolver asks for it.

mod class_path;
mod classes;
mod compiled;
mod dsl;
pub(crate) mod format;
#[cfg(test)]
mod fuzz;
mod plugin;
mod projects;

pub use class_path::{Artifact, ClassPath, EntryReader, is_wanted_entry};
pub(crate) use classes::angled;
pub use format::{HintFile, ModuleSummary};
use kotlin::eval::omission;
