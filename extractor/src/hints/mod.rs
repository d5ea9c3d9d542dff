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

pub use class_path::{Artifact, ClassPath, EntryReader, is_wanted_entry};
pub(crate) use classes::angled;
pub(crate) use export::export;
pub use format::{HintFile, ModuleSummary};

/// Calls that stand for code which is left out. Their type arguments tell what the code gives.
pub(crate) mod omission {
    /// A value of this type, or of one that cannot be told.
    pub const VALUE: &str = "__omitted";
    /// A value whose type follows from a naming convention.
    pub const GUESS: &str = "__guessed";
    /// What a library returns when it is handed these classes. Its arguments name the library and the member.
    pub const FOREIGN: &str = "__foreign";
}
