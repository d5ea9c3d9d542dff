//! The results of linking, each with what it read, and the facts that change when one is replaced.

use std::sync::{Arc, OnceLock};

use kotlin::index::{File, Read, View};
use kotlin::semantics::DeclarationKey;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::changes::ChangeSet;
use crate::build::SourceSetId;
use crate::koin::{Drafts, Extractor, Output};
use crate::sources::Sources;
use crate::usages::{SearchedWords, Usages};
use crate::{Description, Fact, FactChange, FileId, Name, Place, Relation, koin};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    File(FileId),
    /// One version of an entry point, by its unit.
    Entry(Name),
}

/// A file or an entry point, linked under as many views as give different results.
#[derive(Clone, Default)]
pub(super) struct Link {
    pub versions: Vec<Arc<Version>>,
    /// What each view that was tried has of the source sets that mattered, and the version that it gave.
    views: Vec<(Vec<(SourceSetId, bool)>, usize)>,
    /// Sorted.
    reads: Vec<Read>,
    searched: SearchedWords,
    /// The files that its descriptions point into.
    files: Vec<FileId>,
}

#[derive(Clone)]
pub(super) struct Version {
    pub unit: Name,
    pub output: Output,
    /// The output as it would be without this version's suffix, if it has one.
    unsuffixed: Option<Output>,
}

impl Link {
    pub fn of_file<'a>(mut usages: Usages<'a>, file: &'a File, views: impl Iterator<Item = &'a View>) -> Self {
        let (mut link, sources) = (Self::default(), usages.sources);
        for view in views {
            link.ensure(sources, view, &file.path, None, |cx| koin::walk_file(cx, file, &mut usages));
        }
        Self { searched: usages.searched, ..link }
    }

    pub fn version_for(&self, view: &View) -> Option<&Arc<Version>> {
        let agrees =
            |seen: &[(SourceSetId, bool)]| seen.iter().all(|&(source_set, is_seen)| view.sees(source_set) == is_seen);
        self.views.iter().find(|(seen, _)| agrees(seen)).map(|(_, version)| &self.versions[*version])
    }

    /// The version for a view, made by `run` unless another view has given the same.
    pub fn ensure<'a>(
        &mut self,
        sources: &'a Sources,
        view: &'a View,
        name: &str,
        starter: Option<DeclarationKey>,
        mut run: impl FnMut(&mut Extractor<'a>),
    ) -> Arc<Version> {
        if let Some(known) = self.version_for(view) {
            return known.clone();
        }
        let mut link = |suffix: String| {
            let unit = Name::new(&format!("{name}{suffix}"));
            let mut cx = Extractor::new(sources, view, Drafts::new(sources, unit, suffix, starter.is_some()));
            run(&mut cx);
            (unit, koin::finish(&mut cx, starter))
        };
        let (unit, (output, trace)) = link(String::new());
        self.reads.extend(trace.reads);
        self.reads.sort_unstable();
        self.reads.dedup();
        // A view may see other declarations and still give the same facts.
        let same =
            self.versions.iter().position(|version| *version.unsuffixed.as_ref().unwrap_or(&version.output) == output);
        let position = same.unwrap_or(self.versions.len());
        if same.is_none() {
            self.files.extend(output.descriptions.iter().flat_map(places).map(|place| place.file));
            self.files.sort_unstable();
            self.files.dedup();
            self.files.shrink_to_fit();
            self.versions.push(Arc::new(if position == 0 {
                Version { unit, output, unsuffixed: None }
            } else {
                let (unit, (suffixed, _)) = link(format!("~{position}"));
                Version { unit, output: suffixed, unsuffixed: Some(output) }
            }));
        }
        let mut seen: Vec<_> = trace.visibility.into_iter().collect();
        seen.sort_unstable();
        self.views.push((seen, position));
        self.versions[position].clone()
    }

    pub fn has_read(&self, changed: &ChangeSet) -> bool {
        let (few, many) = if changed.reads.len() < self.reads.len() {
            (&changed.reads, &self.reads)
        } else {
            (&self.reads, &changed.reads)
        };
        few.iter().any(|read| many.binary_search(read).is_ok())
    }

    pub fn reads(&self) -> &[Read] {
        &self.reads
    }

    pub fn points_into(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }

    /// Moves the places in edited files. Tells whether all of them survived.
    fn shift(&mut self, changed: &ChangeSet) -> bool {
        let mut survived = true;
        for edit in changed.edits.iter().filter(|edit| self.files.binary_search(&edit.file).is_ok()) {
            for description in
                self.versions.iter_mut().flat_map(|version| &mut Arc::make_mut(version).output.descriptions)
            {
                let parameter = description.parameter.as_mut().map(|parameter| &mut parameter.place);
                for place in
                    parameter.into_iter().chain([&mut description.place]).filter(|place| place.file == edit.file)
                {
                    match edit.moved(place.span) {
                        Some(span) => place.span = span,
                        None => survived = false,
                    }
                }
            }
        }
        survived
    }

    fn facts(&self) -> impl Iterator<Item = Fact> {
        self.versions.iter().flat_map(|version| version.output.facts.iter().copied())
    }

    /// All that the facts about graphs depend on.
    fn shape(&self) -> impl PartialEq {
        let is_shared = self.versions.len() == 1;
        let shapes = self.versions.iter().filter(|version| !is_shared || version.has_facts());
        let shapes: Vec<_> = shapes.map(|version| (version.has_facts(), version.uses_annotations())).collect();
        (shapes, if is_shared { &[][..] } else { &self.views })
    }
}

impl Version {
    pub fn has_facts(&self) -> bool {
        !self.output.facts.is_empty()
    }

    pub fn uses_annotations(&self) -> bool {
        [
            Relation::Annotated,
            Relation::Scans,
            Relation::ConfigurationLabel,
            Relation::Discovers,
            Relation::NeedsArtifact,
        ]
        .iter()
        .any(|&relation| self.output.facts.binary_search_by_key(&relation, |fact| fact.relation).is_ok())
    }
}

fn places(description: &Description) -> impl Iterator<Item = Place> {
    description.parameter.map(|parameter| parameter.place).into_iter().chain([description.place])
}

/// Where a description is: its subject, version and position.
type Address = (Subject, u32, u32);

#[derive(Default)]
pub(super) struct Links {
    all: FxHashMap<Subject, Link>,
    entries: Vec<Name>,
    /// Made when something is first described, which a clean run never needs.
    addresses: OnceLock<FxHashMap<Name, SmallVec<[Address; 1]>>>,
}

impl Links {
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.of_files().map(|(file, _)| file)
    }

    pub fn of_files(&self) -> impl Iterator<Item = (FileId, &Link)> {
        self.all.iter().filter_map(|(subject, link)| match subject {
            Subject::File(file) => Some((*file, link)),
            Subject::Entry(_) => None,
        })
    }

    pub fn of_file(&self, file: FileId) -> Option<&Link> {
        self.all.get(&Subject::File(file))
    }

    /// Moves places along with the edits, and gives the files that must be linked again.
    pub fn shift_and_find_stale(&mut self, changed: &ChangeSet, sources: &Sources) -> Vec<FileId> {
        let stale = self.all.par_iter_mut().filter_map(|(subject, link)| match subject {
            Subject::File(file) => {
                (link.has_read(changed) || changed.touches(&link.searched, sources) || !link.shift(changed))
                    .then_some(*file)
            }
            Subject::Entry(_) => None,
        });
        stale.collect()
    }

    /// Adds the facts that differ to `changes`. Tells whether the link's units may differ.
    pub fn replace(&mut self, subject: Subject, new: Option<Link>, changes: &mut Vec<FactChange>) -> bool {
        let old = self.all.remove(&subject).unwrap_or_default();
        let is_kept = new.is_some();
        let new = new.unwrap_or_default();
        diff(old.facts().collect(), new.facts().collect(), changes);
        if let Some(addresses) = self.addresses.get_mut() {
            for (id, _) in addresses_of(subject, &old) {
                if let std::collections::hash_map::Entry::Occupied(mut known) = addresses.entry(id) {
                    known.get_mut().retain(|(holder, ..)| *holder != subject);
                    if known.get().is_empty() {
                        known.remove();
                    }
                }
            }
            addresses_of(subject, &new).for_each(|(id, address)| addresses.entry(id).or_default().push(address));
        }
        let is_reshaped = old.shape() != new.shape();
        self.all.extend(is_kept.then_some((subject, new)));
        is_reshaped
    }

    /// Makes these the versions of entry points whose facts hold.
    pub fn replace_entries(&mut self, versions: Vec<Arc<Version>>, changes: &mut Vec<FactChange>) {
        let units: Vec<_> = versions.iter().map(|version| version.unit).collect();
        for gone in std::mem::replace(&mut self.entries, units.clone()).into_iter().filter(|unit| !units.contains(unit))
        {
            self.replace(Subject::Entry(gone), None, changes);
        }
        for version in versions {
            let subject = Subject::Entry(version.unit);
            if !self.all.get(&subject).is_some_and(|link| Arc::ptr_eq(&link.versions[0], &version)) {
                let mut files: Vec<_> =
                    version.output.descriptions.iter().map(|description| description.place.file).collect();
                files.sort_unstable();
                files.dedup();
                self.replace(subject, Some(Link { versions: vec![version], files, ..Link::default() }), changes);
            }
        }
    }

    pub fn describe(&self, id: Name) -> Option<&Description> {
        let addresses = self.addresses.get_or_init(|| {
            let mut addresses = FxHashMap::<_, SmallVec<_>>::default();
            for (id, address) in self.all.iter().flat_map(|(subject, link)| addresses_of(*subject, link)) {
                addresses.entry(id).or_default().push(address);
            }
            addresses
        });
        let found = addresses.get(&id)?.iter().map(|&(subject, version, position)| {
            let version = &self.all[&subject].versions[version as usize];
            (version.unit.as_str(), &version.output.descriptions[position as usize])
        });
        // The choice must not depend on the order of edits.
        found.min_by_key(|(unit, _)| *unit).map(|(_, description)| description)
    }

    pub fn descriptions_in(&self, file: FileId) -> Vec<&Description> {
        let versions = self.all.values().filter(|link| link.points_into(file)).flat_map(|link| &link.versions);
        versions
            .flat_map(|version| &version.output.descriptions)
            .filter(|description| description.place.file == file)
            .collect()
    }
}

fn addresses_of(subject: Subject, link: &Link) -> impl Iterator<Item = (Name, Address)> {
    (0..).zip(&link.versions).flat_map(move |(number, version)| {
        (0..)
            .zip(&version.output.descriptions)
            .map(move |(position, description)| (description.id, (subject, number, position)))
    })
}

/// Adds the changes that turn one multiset of facts into another.
pub(super) fn diff(mut old: Vec<Fact>, mut new: Vec<Fact>, changes: &mut Vec<FactChange>) {
    if !old.is_empty() {
        old.sort();
        new.sort();
    }
    let mut old = old.into_iter().peekable();
    for fact in new {
        while let Some(gone) = old.next_if(|known| *known < fact) {
            changes.push((gone, -1));
        }
        if old.next_if_eq(&fact).is_none() {
            changes.push((fact, 1));
        }
    }
    changes.extend(old.map(|gone| (gone, -1)));
}
