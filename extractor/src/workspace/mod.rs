//! A repository's files, kept linked as they change.

mod changes;
mod defaults;
mod edits;
mod entries;
mod entry_facts;
mod graphs;
mod links;
mod reach;
mod roots;
mod start_paths;
mod startup;
mod view_models;
mod visibility;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kotlin::index::{File, View};
use kotlin::semantics::Symbol;
use rustc_hash::FxHashMap;

use self::changes::ChangeSet;
use self::entries::Discovery;
use self::graphs::Graphs;
use self::links::{Link, Links, Subject};
use self::reach::Reach;
use crate::build::{CompilationId, Layout, Origin};
use crate::hints::{ClassPath, HintFile};
use crate::koin::Relevant;
use crate::models::{self, ModelFile};
use crate::sources::Sources;
use crate::syntax::SourceFile;
use crate::usages::{NameSet, Usages, WordIndex};
use crate::{Description, Fact, FactChange, FileId, Name, Place};
use rayon::prelude::*;

pub use self::entries::Selection;
pub use self::start_paths::MAX_STARTS;
pub use self::visibility::Declared;

/// Linking recurses as deep as the code nests, so the threads that run [`Workspace::apply`] need this much stack.
pub const STACK_SIZE: usize = 256 << 20;

/// Each function in this package is an application, and is known by its name.
pub const CONFIGURED_PACKAGE: &str = "koinlint.configured";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Read every declaration, not only those that the skim finds relevant. This must change no fact.
    pub exhaustive: bool,
    /// Check this module alone, in place of the applications.
    pub module: Option<String>,
    /// Keep only the applications whose names contain one of these, if there are any.
    pub applications: Vec<String>,
    /// The names of applications to check even if they seem to serve tests.
    pub expected: Vec<String>,
    /// Keep only the applications of the project with this name, or that project as a library.
    pub project: Option<String>,
    /// Projects for which `skipDefaultValues` is off, whatever their build scripts say.
    pub inject_defaults: Vec<String>,
    /// Also state what generating code needs, for every compilation. Files that were generated are not read.
    pub generates: bool,
    /// Also state where things are written, and classes' annotations. Only custom checks and queries read those.
    pub details: bool,
    /// The repository's own models of libraries, which outrank the built-in ones.
    pub models: Vec<ModelFile>,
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
    /// Its id in the relations of `rules/apps/`.
    pub entry: Name,
    pub compilation: CompilationId,
    /// The id of its start call, for [`Workspace::describe`].
    pub start: Name,
    /// The declarations from the outermost caller to the one that starts Koin.
    pub callers: Vec<Name>,
    /// The outermost caller's class, or the function itself.
    pub holder: Name,
}

/// Whether [`Workspace::apply`] has a use for this file.
pub fn is_input(path: &str) -> bool {
    changes::language_of(path).is_some() || crate::build::is_build_file(path)
}

#[derive(Default)]
pub struct Workspace {
    options: Options,
    ids: FxHashMap<String, FileId>,
    build_files: BTreeMap<String, String>,
    /// What the class path adds to the first changes.
    library_files: Vec<FileChange>,
    sources: Sources,
    carriers: NameSet,
    /// By compilation.
    views: Vec<View>,
    words: WordIndex,
    discovery: Discovery,
    links: Links,
    graphs: Graphs,
    reach: Reach,
    stored_view_models: Vec<Fact>,
    relinked: Vec<FileId>,
}

impl Workspace {
    pub fn new(options: Options) -> Self {
        let sources = Sources { models: models::with_built_in(&options.models), ..Sources::default() };
        Self { options, sources, ..Self::default() }
    }

    /// Sets the dependencies of every project. This must come before the first [`Workspace::apply`].
    pub fn use_class_path(&mut self, class_path: ClassPath) {
        let added = |(path, text): (&str, &str)| FileChange { path: path.to_owned(), text: Some(text.to_owned()) };
        self.library_files = class_path.library_files().map(added).collect();
        self.sources.class_path = class_path.into();
    }

    pub fn class_path(&self) -> &ClassPath {
        &self.sources.class_path
    }

    /// What the projects say about Koin, for other repositories' class paths. `keys` has every text of the facts.
    pub fn export_hints(&self, keys: &str) -> HintFile {
        let links = self.links.of_files().map(|(_, link)| link).chain(self.discovery.links());
        let reads = links.flat_map(Link::reads).copied().collect();
        crate::export::export(&self.sources, &self.views, reads, keys, self.options.project.as_deref())
    }

    /// Whether a file is the repository's, and does not come from the class path.
    pub fn is_own(&self, file: FileId) -> bool {
        self.sources.project_of(self.sources.file(file)).origin == Origin::Sources
    }

    /// Takes in changed files, relinks what read them on rayon's threads, and returns how the facts differ.
    ///
    /// What is linked depends on the applications, so `select` is first given the changed facts about entries.
    pub fn apply<E: Send>(
        &mut self,
        changes: Vec<FileChange>,
        select: impl FnOnce(&[FactChange]) -> Result<Selection, E> + Send,
    ) -> Result<Vec<FactChange>, E> {
        let changed = self.read_changes(changes);
        if changed.is_total {
            self.words = WordIndex::default();
        }
        changed.edits.iter().for_each(|edit| self.words.update(edit.old(), self.sources.get(edit.file)));
        let rediscovered = self.discovery.is_touched(&self.sources, &changed);
        self.reach.forget_if_touched(&self.sources, &changed, rediscovered);
        let mut facts = if rediscovered { self.discover(&changed, select)? } else { Vec::new() };
        let reselected = rediscovered && self.graphs.select(&self.sources, &self.discovery, &self.options);
        let reshaped = self.relink(&changed, reselected, &mut facts);
        if rediscovered || reshaped {
            self.graphs.update(&self.sources, &self.views, &self.discovery, &self.links, &self.options, &mut facts);
        }
        self.discovery.match_traces(&self.links, &self.views, &mut facts);
        Ok(facts)
    }

    /// Finds the applications again.
    fn discover<E: Send>(
        &mut self,
        changed: &ChangeSet,
        select: impl FnOnce(&[FactChange]) -> Result<Selection, E> + Send,
    ) -> Result<Vec<FactChange>, E> {
        let (sources, is_done) = (&self.sources, AtomicBool::new(false));
        let follow_entries = || {
            let facts = self.discovery.run(Usages::new(sources, &self.words), &self.views);
            let selection = select(&facts);
            is_done.store(true, Relaxed);
            (facts, selection)
        };
        // Entry points are followed on one thread. The others parse the modules, and more if there is time.
        let parse_ahead = || {
            let files: Vec<_> = sources.production_files().take_while(|_| changed.is_total).collect();
            for has_modules in [true, false] {
                let files = files.par_iter().with_max_len(32).filter(|_| has_modules || !is_done.load(Relaxed));
                files.for_each(|file| parse_relevant_code(file, has_modules));
            }
        };
        let ((mut facts, selection), ()) = rayon::join(follow_entries, parse_ahead);
        self.discovery.keep(selection?);
        self.links.replace_entries(self.discovery.published(), &mut facts);
        Ok(facts)
    }

    /// Links the files that changed, and those that read what changed. Tells whether the set of units may differ.
    fn relink(&mut self, changed: &ChangeSet, is_total: bool, facts: &mut Vec<FactChange>) -> bool {
        let mut stale: Vec<_> = match is_total || changed.is_total {
            true => self.sources.production_files().map(|file| file.id).chain(self.links.files()).collect(),
            false => self.links.shift_and_find_stale(changed, &self.sources),
        };
        stale.extend(changed.edits.iter().map(|edit| edit.file));
        stale.sort_unstable();
        stale.dedup();
        let link = |&id: &FileId| {
            let file = self
                .sources
                .get(id)
                .filter(|file| file.relevance().is_some() || file.source.flaw().is_some() || self.options.exhaustive)?;
            let views = self.graphs.compilations_of(file.source_set?).iter().map(|id| &self.views[id.0 as usize]);
            Some(Link::of_file(Usages::new(&self.sources, &self.words), file, views))
        };
        let linked: Vec<_> = stale.par_iter().with_max_len(4).map(link).collect();
        self.relinked = stale.iter().zip(&linked).filter(|(_, link)| link.is_some()).map(|(id, _)| *id).collect();
        let replaced =
            stale.into_iter().zip(linked).map(|(id, link)| self.links.replace(Subject::File(id), link, facts));
        replaced.fold(changed.is_total, |reshaped, differs| reshaped || differs)
    }

    /// Brings `never_reached` up to date for all the current rows of `wants_reach`, as (graph, caller).
    pub fn answer_reach(&mut self, wanted: &[(Name, Name)]) -> Vec<FactChange> {
        let question = |&(graph, caller)| Some(reach::Question { graph, caller, place: self.describe(caller)?.place });
        let questions: Vec<_> = wanted.iter().filter_map(question).collect();
        self.reach.answer(&questions, &self.graphs.applications, Usages::new(&self.sources, &self.words), &self.views)
    }

    /// Brings `stored_view_model` up to date for all the current rows of `missing_view_model`.
    pub fn answer_view_models(&mut self, classes: &[Name]) -> Vec<FactChange> {
        let facts = view_models::stored_view_models(classes, Usages::new(&self.sources, &self.words));
        let mut changes = Vec::new();
        links::diff(std::mem::replace(&mut self.stored_view_models, facts.clone()), facts, &mut changes);
        changes
    }

    /// The place and label of a lookup, definition, caller, module, load call, hole, start or entry.
    pub fn describe(&self, id: Name) -> Option<&Description> {
        self.discovery.descriptions.get(&id).or_else(|| self.links.describe(id))
    }

    /// The descriptions whose place is in a file.
    pub fn descriptions_in(&self, file: FileId) -> Vec<&Description> {
        self.links.descriptions_in(file)
    }

    /// Sorted by name.
    pub fn applications(&self) -> &[Application] {
        &self.graphs.applications
    }

    /// The names of the starters that are not checked, because they seem to serve tests or previews.
    pub fn test_starters(&self) -> &[Name] {
        &self.graphs.test_starters
    }

    pub fn layout(&self) -> &Layout {
        &self.sources.layout
    }

    pub fn file_id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied().filter(|&id| self.sources.get(id).is_some())
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.sources.file(file).path
    }

    pub fn source(&self, file: FileId) -> &SourceFile {
        &self.sources.file(file).source
    }

    /// Every Kotlin and Java file of the repository that belongs to a production source set.
    pub fn production_files(&self) -> impl Iterator<Item = FileId> + '_ {
        self.sources.production_files().map(|file| file.id).filter(|&file| self.is_own(file))
    }

    /// The sorted paths of tests, and of other files that are not linked, that depend on Koin's compiler plugin.
    pub fn unlinked_plugin_users(&self) -> Vec<&str> {
        let files = self.sources.files().filter(|file| file.source_set.is_none() && crate::koin::imports_plugin(file));
        let mut paths: Vec<_> = files.map(|file| file.path.as_str()).collect();
        paths.sort_unstable();
        paths
    }

    /// Production files that pass a limit, with the reason. No verdict may be given while there is one.
    pub fn refusals(&self) -> Vec<(Place, &str)> {
        let mut refused: Vec<_> = self.sources.refused().collect();
        refused.sort_by_key(|file| &file.path);
        let flaws = refused.into_iter().filter_map(|file| Some((file, file.source.flaw()?)));
        flaws.map(|(file, flaw)| (file.place(flaw.span), flaw.message.as_str())).collect()
    }

    /// A starter in a compilation that has more than [`MAX_STARTS`]. No verdict may be given while there is one.
    pub fn excess_start(&self) -> Option<Place> {
        self.discovery.excess
    }

    /// The files that the last [`Workspace::apply`] linked.
    pub fn relinked(&self) -> &[FileId] {
        &self.relinked
    }
}

fn parse_relevant_code(file: &File, has_modules: bool) {
    let Some(relevance) = file.relevance() else { return };
    for (index, _) in file
        .source
        .outlines()
        .iter()
        .enumerate()
        .filter(|(_, outline)| file.source.slice(outline.span).contains("odule") == has_modules)
    {
        for symbol in Symbol::top_level(file, index).descendants() {
            for code in symbol.declaration().codes().filter(|code| relevance.names_koin(file, code.span)) {
                file.source.parse(code);
            }
        }
    }
}
