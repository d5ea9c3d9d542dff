//! Takes changed files into the sources, and works out what the change can affect.

use kotlin::index::{File, Read, View};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::edits::{Edit, changed_imports};
use super::{FileChange, Workspace};
use crate::build::{KoinSetup, main_function, seems_test_path};
use crate::koin::{Relevance, Relevant};
use crate::sources::{Sources, Traits};
use crate::syntax::{Language, SourceFile};
use crate::usages::{NameSet, SearchedWords};
use crate::{FileId, Name};

/// What a batch of changes did.
#[derive(Default)]
pub(super) struct ChangeSet {
    /// The layout or something else that every link depends on has changed.
    pub is_total: bool,
    pub edits: Vec<Edit>,
    /// Sorted.
    pub reads: Vec<Read>,
}

impl ChangeSet {
    /// Whether a search for these words may now find something else.
    pub fn touches(&self, searched: &SearchedWords, sources: &Sources) -> bool {
        let mut versions = self.edits.iter().flat_map(|edit| edit.old().into_iter().chain(sources.get(edit.file)));
        self.is_total || versions.any(|file| searched.may_be_in(file))
    }
}

pub(super) fn language_of(path: &str) -> Option<Language> {
    match path.rsplit_once('.')?.1 {
        "kt" => Some(Language::Kotlin),
        "java" => Some(Language::Java),
        _ => None,
    }
}

/// A file before and after a change.
struct Replacement {
    id: FileId,
    old: Option<File>,
    new: Option<File>,
}

impl Workspace {
    pub(super) fn read_changes(&mut self, changes: Vec<FileChange>) -> ChangeSet {
        let (mut sources, build_files): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| language_of(&change.path).is_some());
        sources.append(&mut self.library_files);
        let mut rereads_layout = self.views.is_empty();
        for FileChange { path, text } in build_files {
            rereads_layout |= self.build_files.get(&path) != text.as_ref();
            match text {
                Some(text) => self.build_files.insert(path, text),
                None => self.build_files.remove(&path),
            };
        }
        let mut replacements = self.skim(sources);
        rereads_layout = rereads_layout || replacements.iter().any(|replacement| self.concerns_layout(replacement));
        let is_new_layout = rereads_layout && self.read_layout(&replacements);
        let mut olds = Vec::new();
        for Replacement { id, old, new } in replacements.drain(..) {
            new.into_iter().for_each(|file| self.insert(file));
            olds.push((id, old));
        }
        let imports: Vec<_> = match is_new_layout {
            true => Vec::new(),
            false => olds.iter().flat_map(|(id, old)| changed_imports(old.as_ref(), self.sources.get(*id))).collect(),
        };
        let mut versions = olds.iter().flat_map(|(id, old)| old.iter().chain(self.sources.get(*id)));
        let rereads_traits = is_new_layout
            || imports.iter().any(|(parent, _)| parent.as_str().starts_with("org.koin."))
            || versions.any(spells_out_annotations);
        let is_new_traits = rereads_traits && self.read_traits();
        if is_new_layout || is_new_traits || !self.update_relevance(&olds) {
            self.find_relevance();
            return ChangeSet { is_total: true, ..ChangeSet::default() };
        }
        let edits: Vec<_> = olds.into_par_iter().map(|(id, old)| Edit::new(id, old, self.sources.get(id))).collect();
        let mut reads: Vec<_> = edits.iter().flat_map(|edit| edit.reads.iter().copied()).collect();
        reads.extend(imports.iter().filter_map(|&(parent, name)| Some(Read::import(parent, name?))));
        reads.sort_unstable();
        reads.dedup();
        ChangeSet { is_total: false, edits, reads }
    }

    /// Skims the files whose text differs, and takes their old versions out of the sources.
    fn skim(&mut self, changes: Vec<FileChange>) -> Vec<Replacement> {
        let mut seen = FxHashSet::default();
        let mut changed = Vec::new();
        for mut change in changes.into_iter().rev() {
            change.text.take_if(|text| self.options.generates && crate::is_generated(text));
            let next = FileId(self.ids.len() as u32);
            let id = self
                .ids
                .get(&change.path)
                .copied()
                .unwrap_or_else(|| *self.ids.entry(change.path.clone()).or_insert(next));
            if seen.insert(id) && self.sources.get(id).map(|file| &file.source.text) != change.text.as_ref() {
                changed.push((id, self.sources.remove(id), change));
            }
        }
        let skim = |(id, old, FileChange { path, text }): (FileId, Option<File>, FileChange)| {
            // The stub of a class keeps the path of its class file.
            let language = language_of(&path).unwrap_or(Language::Kotlin);
            let skim = if seems_test_path(&path) { SourceFile::skim_lazily } else { SourceFile::skim };
            let new = text.map(|text| File::new(id, path, skim(text, language)));
            Replacement { id, old, new }
        };
        changed.into_par_iter().with_max_len(32).map(skim).collect()
    }

    /// The layout is inferred from folders, from build logic, and from imports that cross between projects.
    fn concerns_layout(&self, Replacement { old, new, .. }: &Replacement) -> bool {
        let (Some(old), Some(new)) = (old, new) else { return true };
        let Some(source_set) = old.source_set else {
            return !changed_imports(Some(old), Some(new)).is_empty() || old.source.text.contains("gradle");
        };
        let project = self.sources.project_id(source_set);
        let is_elsewhere =
            |package: Name| self.sources.source_sets_with(package).any(|set| self.sources.project_id(set) != project);
        let imports_from = |file: &File, parent| file.source.imports.iter().any(|import| import.parent == parent);
        // Another name out of the same package changes nothing, unless several projects share that package.
        let is_crossing = |parent: Name| {
            let mut packages = std::iter::successors(Some(parent.as_str()), |text| Some(text.rsplit_once('.')?.0))
                .filter_map(Name::existing);
            let Some(package) = packages.find(|&package| self.sources.has_package(package)) else {
                return parent.as_str().starts_with("org.koin.");
            };
            let projects: FxHashSet<_> =
                self.sources.source_sets_with(package).map(|set| self.sources.project_id(set)).collect();
            is_elsewhere(package) && (projects.len() > 1 || imports_from(old, parent) != imports_from(new, parent))
        };
        let names = |file: &File| file.source.outlines().iter().map(|outline| outline.name).collect::<Vec<_>>();
        old.source.package != new.source.package
            || main_function(&old.source).is_some() != main_function(&new.source).is_some()
            || changed_imports(Some(old), Some(new)).into_iter().any(|(parent, _)| is_crossing(parent))
            || (names(old) != names(new) && is_elsewhere(old.source.package))
    }

    /// Tells whether the layout differs, and if so gives every file its source set again.
    fn read_layout(&mut self, replacements: &[Replacement]) -> bool {
        let files = self.sources.files().chain(replacements.iter().filter_map(|replacement| replacement.new.as_ref()));
        let mut sources: Vec<_> = files.map(|file| (file.path.as_str(), &file.source)).collect();
        sources.par_sort_unstable_by_key(|(path, _)| *path);
        let build_files: Vec<_> = self.build_files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let mut layout = self.sources.class_path.layout(&build_files, &sources);
        for project in
            layout.projects.iter_mut().filter(|it| self.options.inject_defaults.contains(&it.name.to_string()))
        {
            project.koin.options.push(("skipDefaultValues".to_owned(), "false".to_owned()));
        }
        if self.options.generates {
            layout.add_tests(&sources);
        }
        if layout == self.sources.layout {
            return false;
        }
        let kept = std::mem::take(&mut self.sources);
        self.views = layout.compilations.iter().map(|compilation| View::new(&compilation.source_sets)).collect();
        self.sources.layout = layout;
        (self.sources.class_path, self.sources.models) = (kept.class_path, kept.models);
        kept.index.into_files().for_each(|file| self.insert(file));
        true
    }

    fn insert(&mut self, mut file: File) {
        file.source_set = self.sources.layout.source_set_of(&file.path);
        self.sources.insert(file);
    }

    /// Tells whether the traits differ.
    fn read_traits(&mut self) -> bool {
        let mut traits = Traits {
            exhaustive: self.options.exhaustive,
            generates: self.options.generates,
            details: self.options.details,
            ..Traits::default()
        };
        let (core, android) = (crate::name!("org.koin.core.annotation"), crate::name!("org.koin.android.annotation"));
        let (generated, compose) = (crate::name!(KoinSetup::KSP_PACKAGE), crate::name!("org.koin.compose.scope"));
        let android_compose = crate::name!("org.koin.androidx.compose.scope");
        for import in self.sources.production_files().flat_map(|file| &file.source.imports) {
            let is_opt_in =
                || import.name.is_some_and(|name| name.as_str().ends_with("Api") || name.as_str().ends_with("API"));
            traits.uses_annotations |= (import.parent == core || import.parent == android) && !is_opt_in();
            traits.uses_ksp |= import.parent == generated;
            traits.uses_compose_scopes |= import.parent == compose
                || import.parent == android_compose
                || import.name.is_some_and(|name| name.as_str().starts_with("LocalKoinScope"));
        }
        traits.uses_annotations =
            traits.uses_annotations || self.sources.production_files().any(spells_out_annotations);
        let generated = self.sources.production_files().filter(|file| crate::is_generated(&file.source.text));
        let projects: FxHashSet<_> =
            generated.filter_map(|file| Some(self.sources.project_id(file.source_set?))).collect();
        let has_moved = std::mem::replace(&mut self.sources.generated_projects, projects.clone()) != projects;
        std::mem::replace(&mut self.sources.traits, traits) != traits || has_moved
    }

    /// Finds the relevance of changed files. Tells whether that was enough, because their carriers are the same.
    fn update_relevance(&mut self, olds: &[(FileId, Option<File>)]) -> bool {
        let relevance_of = |(id, _): &(FileId, _)| {
            let file = self.sources.get(*id).filter(|file| file.source_set.is_some())?;
            Relevance::of(file, &self.carriers, self.sources.traits)
        };
        let found: Vec<_> = olds.par_iter().map(relevance_of).collect();
        let carriers =
            |relevance: Option<&Relevance>| relevance.map(|relevance| relevance.carriers.clone()).unwrap_or_default();
        let mut is_enough = true;
        for ((id, old), relevance) in olds.iter().zip(found) {
            is_enough &= carriers(old.as_ref().and_then(|old| old.relevance())) == carriers(relevance.as_ref());
            self.sources.set_domain_data(*id, relevance);
        }
        is_enough
    }

    /// Finds every file's relevance. A carrier makes its users relevant, and they may declare more carriers.
    fn find_relevance(&mut self) {
        const MAX_ROUNDS: usize = 16;
        let files: Vec<_> = self.sources.production_files().collect();
        let traits = self.sources.traits;
        let mut carriers = NameSet::default();
        let mut found: Vec<_> =
            files.par_iter().with_max_len(32).map(|file| Relevance::of(file, &carriers, traits)).collect();
        for _ in 0..MAX_ROUNDS {
            let all = NameSet::new(found.iter().flatten().flat_map(|relevance| relevance.carriers.iter().copied()));
            if all.len() == carriers.len() {
                break;
            }
            carriers = all;
            found.par_iter_mut().zip(&files).filter(|(_, file)| !carriers.used_by(file).is_empty()).for_each(
                |(relevance, file)| {
                    *relevance = Relevance::of(file, &carriers, traits);
                },
            );
        }
        let ids: Vec<_> = files.iter().map(|file| file.id).collect();
        ids.into_iter().zip(found).for_each(|(id, relevance)| self.sources.set_domain_data(id, relevance));
        self.carriers = carriers;
    }
}

fn spells_out_annotations(file: &File) -> bool {
    ["@org.koin.core.annotation.", "@org.koin.android.annotation."].iter().any(|beginning| file.spells_out(beginning))
}
