//! Dependencies, presented to the linker as Kotlin.
//!
//! What a library says about Koin joins the repository as one more project: the reduced sources of a hint file, or
//! stubs of a compiled library's annotated classes. Any other class becomes a stub only when the linker asks for it.

mod class_path;
mod classes;
mod compiled;
mod dsl;
mod export;
mod format;
#[cfg(test)]
mod fuzz;
mod plugin;
mod projects;
mod stub_body;

pub use class_path::{Artifact, ClassPath, EntryReader, is_wanted_entry};
use classes::angled;
pub(crate) use export::export;
pub use format::{HintFile, ModuleSummary};
use kotlin::eval::omission;
