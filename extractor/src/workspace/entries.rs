//! The ways to start Koin, kept up to date, and those that the rules take for applications.

use std::sync::Arc;

use kotlin::index::View;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::ChangeSet;
use super::entry_facts;
use super::links::{Link, Links, Version, diff};
use super::start_paths::{self, Dependencies};
use super::startup::TracedCall;
use crate::build::CompilationId;
use crate::koin::Start;
use crate::sources::Sources;
use crate::usages::Usages;
use crate::{Description, Fact, FactChange, Name, Place, fact, name};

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
    /// The calls that run before its start, or straight after it.
    pub traced: Vec<TracedCall>,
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
    traced_facts: Vec<Fact>,
    dependencies: Dependencies,
}

impl Discovery {
    /// Forgets what the changes make stale. Tells whether the applications may differ.
    pub fn is_touched(&mut self, sources: &Sources, changed: &ChangeSet) -> bool {
        let Dependencies { links, searched, reads, files } = &mut self.dependencies;
        let before = links.len();
        links.retain(|_, link| {
            !changed.is_total && !link.has_read(changed) && !changed.edits.iter().any(|it| link.points_into(it.file))
        });
        links.len() < before
            || changed.reads.iter().any(|read| reads.contains(read))
            || changed.edits.iter().any(|edit| files.contains(&edit.file))
            || changed.touches(searched, sources)
    }

    /// Finds every entry, and returns how the facts about them differ.
    pub fn run<'a>(&mut self, mut usages: Usages<'a>, views: &'a [View]) -> Vec<FactChange> {
        let mut found = start_paths::search(&mut usages, views, std::mem::take(&mut self.dependencies).links);
        let stated = entry_facts::state(&mut usages, views, &found.paths, &mut found.dependencies);
        found.dependencies.searched = usages.searched;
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

    /// States which of the traced calls are lookups, which is known once their files are linked.
    pub fn match_traces(&mut self, links: &Links, views: &[View], changes: &mut Vec<FactChange>) {
        let mut facts = Vec::new();
        for &Entry { id: entry, compilation, ref traced, .. } in &self.entries {
            for call in traced {
                let link = links.of_file(call.place.file);
                let Some(version) = link.and_then(|link| link.version_for(&views[compilation.0 as usize])) else {
                    continue;
                };
                let is_here = |place: Place| place.file == call.place.file && place.span.start == call.place.span.start;
                let severity = if call.is_certain { name!("error") } else { name!("warning") };
                for lookup in version.output.descriptions.iter().filter(|it| is_here(it.place)).map(|it| it.id) {
                    facts.push(fact!(TracedLookup { entry, lookup, time: call.time, severity }));
                    facts.extend(call.is_forced.then(|| fact!(ForcedLookup { entry, lookup })));
                }
            }
        }
        diff(std::mem::replace(&mut self.traced_facts, facts), self.traced_facts.clone(), changes);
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
