//! What name resolution needs to know of the build and the class path.

use super::file::File;
use super::files::Index;
use super::models::Models;
use crate::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProjectId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceSetId(pub u32);

/// The project and the source set that a file belongs to.
pub struct Home<'a> {
    /// `None` for a model, and for the stub of a class on the class path.
    pub project: Option<ProjectId>,
    pub project_name: Name,
    pub source_set_name: Name,
    /// The projects on the compile class path.
    pub sees: &'a [ProjectId],
    /// The file is a model, or was made from a class file.
    pub is_compiled: bool,
}

pub trait Codebase {
    fn index(&self) -> &Index;

    fn home_of(&self, file: &File) -> Home<'_>;

    /// Whether a source file is in this package.
    fn has_package(&self, package: Name) -> bool;

    fn models(&self) -> &Models;

    fn has_class_path(&self) -> bool;

    /// The stub whose first declaration is the class with this qualified name.
    fn class_stub(&self, qualified: Name) -> Option<&File>;

    /// The stubs that may declare a top-level function, property or typealias.
    fn facade_stubs(&self, package: Name, name: Name) -> Vec<&File>;
}
