//! A repository's files, kept linked as they change.

use crate::build::{CompilationId, Layout};
use crate::syntax::SourceFile;
use crate::{Description, FactChange, FileId, Name, Place};

/// Linking recurses as deep as the code nests, so the threads that run [`Workspace::apply`] need this much stack.
pub const STACK_SIZE: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Read every declaration, not only those that the skim finds relevant. This must change no fact.
    pub exhaustive: bool,
    /// Check this module alone, in place of the applications.
    pub module: Option<String>,
    /// Keep only the applications whose names contain one of these, if there are any.
    pub applications: Vec<String>,
}

/// A file's new text, or `None` if it is gone. The path is relative to the root, with `/`.
pub struct FileChange {
    pub path: String,
    pub text: Option<String>,
}

/// One way in which Koin is started, in one compilation.
#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    pub name: Name,
    pub graph: Name,
    pub compilation: CompilationId,
    /// The id of its start call, for [`Workspace::describe`].
    pub start: Name,
    /// The declarations from the outermost caller to the one that starts Koin.
    pub callers: Vec<Name>,
}

/// Whether [`Workspace::apply`] has a use for this file.
pub fn is_input(path: &str) -> bool {
    path.ends_with(".kt") || path.ends_with(".java") || crate::build::is_build_file(path)
}

pub struct Workspace {}

impl Workspace {
    pub fn new(_options: Options) -> Self {
        Self {}
    }

    /// Takes in changed files, relinks what read them on rayon's threads, and returns how the facts differ.
    pub fn apply(&mut self, _changes: Vec<FileChange>) -> Vec<FactChange> {
        todo!()
    }

    /// Brings `never_reached` up to date for all the current rows of `wants_reach`, as (graph, caller).
    pub fn answer_reach(&mut self, _wanted: &[(Name, Name)]) -> Vec<FactChange> {
        todo!()
    }

    /// The place and label of a lookup, definition, caller, module, load call, hole or start.
    pub fn describe(&self, _id: Name) -> Option<&Description> {
        todo!()
    }

    /// The descriptions whose place is in a file.
    pub fn descriptions_in(&self, _file: FileId) -> Vec<&Description> {
        todo!()
    }

    /// Sorted by name.
    pub fn applications(&self) -> &[Application] {
        todo!()
    }

    pub fn layout(&self) -> &Layout {
        todo!()
    }

    pub fn file_id(&self, _path: &str) -> Option<FileId> {
        todo!()
    }

    pub fn path(&self, _file: FileId) -> &str {
        todo!()
    }

    pub fn source(&self, _file: FileId) -> &SourceFile {
        todo!()
    }

    /// Every Kotlin and Java file that belongs to a production source set.
    pub fn production_files(&self) -> impl Iterator<Item = FileId> + '_ {
        std::iter::empty()
    }

    /// Production files that pass a limit, with the reason. No verdict may be given while there is one.
    pub fn refusals(&self) -> Vec<(Place, &str)> {
        todo!()
    }

    /// The files that the last [`Workspace::apply`] linked.
    pub fn relinked(&self) -> &[FileId] {
        todo!()
    }
}
