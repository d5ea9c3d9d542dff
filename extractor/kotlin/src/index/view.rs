//! What one compilation sees, and the record of what name resolution looked at.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::codebase::SourceSetId;
use crate::{Name, name};

/// The source sets of one compilation.
pub struct View(FxHashSet<SourceSetId>);

impl View {
    pub fn new(source_sets: &[SourceSetId]) -> Self {
        Self(source_sets.iter().copied().collect())
    }

    pub fn sees(&self, source_set: SourceSetId) -> bool {
        self.0.contains(&source_set)
    }
}

/// Something that an edit can change. Whatever read it is then evaluated again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Read(u64);

impl Read {
    /// Whether a top-level name is declared, and all of it that is not code.
    pub fn header(package: Name, name: Name) -> Self {
        Self(u64::from(package.number()) << 32 | u64::from(name.number()))
    }

    /// The code of the members with one name, anywhere in a top-level declaration.
    pub fn code(package: Name, top_level: Name, member: Name) -> Self {
        Self(FxBuildHasher.hash_one((package, top_level, member)) | 1 << 63)
    }

    /// Whether the repository has a package.
    pub fn package(package: Name) -> Self {
        Self::header(package, name!("<package>"))
    }

    /// Whether a package of the repository begins with a name.
    pub fn package_root(name: Name) -> Self {
        Self::header(name, name!("<root>"))
    }

    /// Whether any file imports a name.
    pub fn import(parent: Name, name: Name) -> Self {
        Self::code(parent, name, name!("<import>"))
    }
}

#[derive(Default)]
pub struct Trace {
    pub reads: FxHashSet<Read>,
    /// The source sets that held a candidate, and whether the view has each. A view that agrees gives the same result.
    pub visibility: FxHashMap<SourceSetId, bool>,
}
