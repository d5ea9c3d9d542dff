//! The ways to start Koin, kept up to date, and those that the rules take for applications.

use std::sync::Arc;

use kotlin::index::View;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::ChangeSet;
use super::entry_facts;
use super::links::{Link, Version, diff};
use super::start_paths::{self, Dependencies};
use crate::build::CompilationId;
use crate::koin::Start;
use crate::sources::Sources;
use crate::usages::Usages;
use crate::{Description, Fact, FactChange, Name, Place};

/// A start as one outermost caller reaches it in one compilation.
#[derive(Clone)]
pub(super) struct Entry {
    pub id: Name,
    pub compilation: CompilationId,
    pub version: Arc<Version>,
    pub start: Start,
    /// Qualified names, from the outermost caller inwards.
    pub callers: Vec<Name>,
    /// The outermost caller's class, or the function itself.
    pub holder: Name,
}

/// What `rules/apps/` makes of the entries, by their ids.
#[derive(Default)]
pub struct Selection {
    pub applications: FxHashSet<Name>,
    /// Those of them that are checked only if the configuration names them.
    pub test_only: FxHashSet<Name>,
}

#[derive(Default)]
pub(super) struct Discovery {
    /// After [`Discovery::keep`], only those of applications.
    pub entries: Vec<Entry>,
    pub test_only: FxHashSet<Name>,
    /// The starter at which a compilation passed the limit on starts. There are no entries then.
    pub excess: Option<Place>,
    pub descriptions: FxHashMap<Name, Description>,
    facts: Vec<Fact>,
    dependencies: Dependencies,
}

impl Discovery {
    /// Forgets what the changes make stale. Tells whether the applications may differ.
    pub fn is_touched(&mut self, sources: &Sources, changed: &ChangeSet) -> bool {
        let Dependencies { links, searched, reads } = &mut self.dependencies;
        let before = links.len();
        links.retain(|_, link| {
            !changed.is_total && !link.has_read(changed) && !changed.edits.iter().any(|it| link.points_into(it.file))
        });
        links.len() < before
            || changed.reads.iter().any(|read| reads.contains(read))
            || changed.touches(searched, sources)
    }

    /// Finds every entry, and returns how the facts about them differ.
    pub fn run<'a>(&mut self, usages: Usages<'a>, views: &'a [View]) -> Vec<FactChange> {
        let sources = usages.sources;
        let found = start_paths::search(usages, views, std::mem::take(&mut self.dependencies).links);
        let stated = entry_facts::state(sources, &found.paths);
        (self.entries, self.descriptions) = (stated.entries, stated.descriptions);
        (self.excess, self.dependencies) = (found.excess, found.dependencies);

        let mut changes = Vec::new();
        diff(std::mem::replace(&mut self.facts, stated.facts), self.facts.clone(), &mut changes);
        changes
    }

    pub fn keep(&mut self, selection: Selection) {
        self.entries.retain(|entry| selection.applications.contains(&entry.id));
        self.test_only = selection.test_only;
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.dependencies.links.values()
    }

    /// The versions that the applications run, each once.
    pub fn published(&self) -> Vec<Arc<Version>> {
        let mut units = FxHashSet::default();
        let distinct = self.entries.iter().filter(|entry| units.insert(entry.version.unit));
        distinct.map(|entry| entry.version.clone()).collect()
    }
}
