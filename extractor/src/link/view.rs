//! What one compilation sees, and the record of what a link looked at.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{File, Linker, Symbol};
use crate::Name;
use crate::build::{Compilation, SourceSetId};
use crate::syntax::{Code, DeclarationKind, Expr, Modifiers};

pub(crate) struct View(FxHashSet<SourceSetId>);

impl View {
    pub fn of(compilation: &Compilation) -> Self {
        Self(compilation.source_sets.iter().copied().collect())
    }

    pub fn sees(&self, source_set: SourceSetId) -> bool {
        self.0.contains(&source_set)
    }
}

/// Something that an edit can change. A link that read it is then made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Read(u64);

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
        Self::header(package, crate::name!("<package>"))
    }

    /// Whether a package of the repository begins with a name.
    pub fn package_root(name: Name) -> Self {
        Self::header(name, crate::name!("<root>"))
    }

    /// Whether any file imports a name.
    pub fn import(parent: Name, name: Name) -> Self {
        Self::code(parent, name, crate::name!("<import>"))
    }
}

#[derive(Default)]
pub(crate) struct Trace {
    pub reads: FxHashSet<Read>,
    /// The source sets that held a candidate, and whether the view has each. A view that agrees gives the same link.
    pub visibility: FxHashMap<SourceSetId, bool>,
}

pub(super) type Symbols<'a> = SmallVec<[Symbol<'a>; 1]>;

impl<'a> Linker<'a> {
    /// The top-level declarations of a name that `from` sees, the closest first and `expect` ones last.
    pub fn top_level(&mut self, package: Name, name: Name, from: &File) -> Symbols<'a> {
        let mut found = self.top_level_anywhere(package, name, from);
        found.retain(|symbol| symbol.file().source_set.is_some_and(|set| self.sees(set)));
        found
    }

    /// As [`Self::top_level`], in any view.
    pub(super) fn top_level_anywhere(&mut self, package: Name, name: Name, from: &File) -> Symbols<'a> {
        self.trace.reads.insert(Read::header(package, name));
        let sources = self.sources;
        let mut found: Symbols = (sources.declarations(package, name).iter())
            .map(|&(file, outline)| Symbol::top_level(sources.file(file), outline as usize))
            .filter(|symbol| !symbol.has(Modifiers::PRIVATE) || symbol.file().id == from.id)
            .collect();
        if found.len() > 1 {
            let own = sources.project_of(from);
            found.sort_by_key(|symbol| {
                let file = symbol.file();
                let project = file.source_set.map(|set| sources.project_id(set));
                let is_own = std::ptr::eq(sources.project_of(file), own);
                let is_seen = project.is_some_and(|project| own.sees.contains(&project));
                (symbol.has(Modifiers::EXPECT), file.id != from.id, !is_own, !is_seen, &file.path)
            });
        }
        found
    }

    fn sees(&mut self, source_set: SourceSetId) -> bool {
        *self.trace.visibility.entry(source_set).or_insert_with(|| self.view.sees(source_set))
    }

    pub fn is_own_package(&mut self, package: Name) -> bool {
        self.trace.reads.insert(Read::package(package));
        self.sources.has_package(package)
    }

    /// The other half of an `expect` or `actual` declaration.
    pub fn counterpart(&mut self, symbol: &Symbol<'a>) -> Option<Symbol<'a>> {
        let wanted = if symbol.is_expected() { Modifiers::ACTUAL } else { Modifiers::EXPECT };
        let candidates = match symbol.parent() {
            Some(parent) => self.counterpart(parent).map(|twin| self.own_members(&twin, symbol.name()))?,
            None => {
                let mut found = self.top_level(symbol.file().source.package, symbol.name(), symbol.file());
                found.retain(|twin| twin.has(wanted));
                found
            }
        };
        candidates.into_iter().find(|twin| {
            (twin.kind() == symbol.kind() || twin.kind() == DeclarationKind::TypeAlias)
                && twin.declaration().parameters.len() == symbol.declaration().parameters.len()
        })
    }

    pub fn note_code_read(&mut self, symbol: &Symbol<'a>) {
        let holder = symbol.holder();
        let top_level = holder.outermost();
        self.trace.reads.insert(Read::code(top_level.file().source.package, top_level.name(), holder.name()));
    }

    /// The tree of a piece of a symbol's code.
    pub fn read_code(&mut self, symbol: &Symbol<'a>, code: &'a Code) -> &'a Expr {
        self.note_code_read(symbol);
        symbol.file().source.parse(code)
    }
}
