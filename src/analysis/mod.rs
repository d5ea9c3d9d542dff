//! The one live analysis behind every command. `check` is its first step, and `watch` and `lsp` keep it open.

mod build_facts;
mod class_path;
mod derivation;
mod entry_rules;
mod models;
mod root;
mod settings;
mod threads;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;
use extractor::hints::HintFile;
use extractor::{FactChange, FileChange, Place, Workspace};

use crate::checks::Rules;
use crate::finding::{Location, starts_of_lines};
pub use derivation::{Derivation, Names};
pub use entry_rules::EntryRules;
pub use models::{MODEL_FOLDER, read_models};
pub use root::{Reading, Root, Trouble, has_build_script, marks_project};
pub use settings::{Derive, Settings};
pub use threads::start_threads;

pub struct Analysis {
    pub settings: Settings,
    pub workspace: Workspace,
    pub derivation: Derivation,
    /// What the last update did.
    pub work: Work,
    entry_rules: EntryRules,
    paths: BTreeSet<String>,
    /// Why each of these paths could not be read.
    pub(crate) troubles: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default)]
pub struct Work {
    pub phases: Vec<(&'static str, Duration)>,
    pub changed_facts: usize,
    /// Among the rows that were asked for.
    pub changed_rows: usize,
}

/// The error for a folder that has no Kotlin, or no Koin.
#[derive(Debug)]
pub struct NothingToCheck(pub &'static str);

impl std::fmt::Display for NothingToCheck {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}, so nothing was checked", self.0)
    }
}

impl Work {
    pub fn time<T>(&mut self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.phases.push((phase, start.elapsed()));
        result
    }
}

/// Runs work that recurses as deep as the analysed code on one of rayon's threads.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| work())
}

impl Analysis {
    /// Analyses the files on disk.
    pub fn open(root: &Root, settings: Settings) -> anyhow::Result<Self> {
        let rules = |settings: &Settings| Rules::load(&settings.rule_folders)?.with_goal(settings.goal.as_deref());
        Self::start(settings, |settings| rules(settings).map(Arc::new), || root.read_all())
    }

    /// Compiles the rules and builds their dataflow while the files are read and linked.
    pub fn start(
        settings: Settings,
        rules: impl FnOnce(&Settings) -> anyhow::Result<Arc<Rules>> + Send,
        read: impl FnOnce() -> Reading + Send,
    ) -> anyhow::Result<Self> {
        start_threads(None)?;
        let (mut work, mut workspace) = (Work::default(), Workspace::new(settings.extraction()));
        let extract = || {
            let prepare = || (class_path::open(&settings.class_path), EntryRules::default());
            let (Reading { mut files, troubles }, (class_path, mut entry_rules)) =
                rayon::join(|| work.time("read files", read), prepare);
            workspace.use_class_path(class_path?);
            let paths = files.iter().map(|file| file.path.clone()).collect();
            files.extend(
                settings.config.extra_starts().filter(|_| !settings.workspace.generates && !settings.is_one_file),
            );
            let facts = work.time("extract facts", || workspace.apply(files, |facts| entry_rules.select(facts)))?;
            anyhow::Ok((facts, entry_rules, paths, troubles))
        };
        let (extracted, derivation) = rayon::join(extract, || Derivation::start(rules(&settings)?, &settings));
        let (facts, entry_rules, paths, troubles) = extracted?;
        let troubles = troubles.into_iter().map(|trouble| (trouble.path, trouble.reason)).collect();
        let mut analysis = Self { settings, workspace, derivation: derivation?, work, entry_rules, paths, troubles };
        build_facts::update(analysis.workspace.layout(), &mut analysis.derivation);
        analysis.derive(&facts)?;
        Ok(analysis)
    }

    /// Takes in changed files. After an error the analysis is of no further use.
    pub fn update(&mut self, changes: Vec<FileChange>) -> anyhow::Result<()> {
        self.work = Work::default();
        for change in &changes {
            match change.text {
                Some(_) => self.paths.insert(change.path.clone()),
                None => self.paths.remove(&change.path),
            };
        }
        let extract = || self.workspace.apply(changes, |facts| self.entry_rules.select(facts));
        let facts = self.work.time("extract facts", || with_deep_stack(extract))?;
        let has_other_build = build_facts::update(self.workspace.layout(), &mut self.derivation);
        match facts.is_empty() && !has_other_build {
            true => self.trace_callers(),
            false => self.derive(&facts),
        }
    }

    fn derive(&mut self, facts: &[FactChange]) -> anyhow::Result<()> {
        self.work.changed_facts = facts.len();
        self.work.changed_rows = self.work.time("run the rules", || self.derivation.commit(facts))?;
        self.trace_callers()
    }

    /// An edit that changes no fact can still change which code leads to a fault.
    fn trace_callers(&mut self) -> anyhow::Result<()> {
        let wanted: Vec<_> = self.db().wants_reach().iter().map(|row| (row.graph, row.caller)).collect();
        let view_models: Vec<_> = self.db().missing_view_model().iter().map(|row| row.r#type).collect();
        let answer =
            || [self.workspace.answer_reach(&wanted), self.workspace.answer_view_models(&view_models)].concat();
        let answers = self.work.time("trace callers", || with_deep_stack(answer));
        if !answers.is_empty() {
            self.work.changed_facts += answers.len();
            self.work.changed_rows += self.work.time("run the rules again", || self.derivation.commit(&answers))?;
        }
        Ok(())
    }

    pub fn export_hints(&self, keys: &str) -> HintFile {
        with_deep_stack(|| self.workspace.export_hints(keys))
    }

    /// The current facts and derived rows.
    pub fn db(&self) -> crate::rows::Database<'_> {
        self.derivation.db()
    }

    pub fn rules(&self) -> &Rules {
        &self.derivation.rules
    }

    /// The number of files that were read, build scripts and tests included.
    pub fn file_count(&self) -> usize {
        self.paths.len()
    }

    /// Fails unless there is Kotlin and all of it was read, since any answer could otherwise be wrong.
    pub fn ensure_whole(&self) -> anyhow::Result<()> {
        let locate = |place: Place| {
            let (path, text) = (self.workspace.path(place.file), &self.workspace.source(place.file).text);
            Location::in_text(path, self.settings.filter.shown_path(path), text, &starts_of_lines(text), place.span)
        };
        let matters = |path: &str| !self.settings.config.excludes(path, None);
        let unread = self
            .troubles
            .iter()
            .filter(|(path, _)| matters(path))
            .map(|(path, reason)| format!("cannot read {path}: {reason}"));
        let mut refusals = self.workspace.refusals();
        refusals.retain(|(place, _)| matters(self.workspace.path(place.file)));
        let refused = refusals.iter().map(|(place, reason)| format!("{}: {reason}", locate(*place)));
        let excess = self.workspace.excess_start().map(|place| {
            format!("{}: one compilation starts Koin in more than {} ways", locate(place), extractor::MAX_STARTS)
        });
        let reasons: Vec<_> = unread
            .chain(refused)
            .chain(excess)
            .chain(self.workspace.layout().refusals.clone())
            .chain(self.workspace.class_path().troubles())
            .collect();
        if !reasons.is_empty() {
            bail!(reasons.join("\n"));
        }
        let projects = &self.workspace.layout().projects;
        let mut named = self.settings.filter.project.iter().chain(&self.settings.workspace.inject_defaults);
        if let Some(name) = named.find(|it| projects.iter().all(|project| project.name.as_str() != *it)) {
            bail!("no project is named `{name}`; `koinlint apps` lists them");
        }
        if !self.workspace.production_files().any(|file| self.workspace.path(file).ends_with(".kt")) {
            match self.paths.iter().any(|path| path.ends_with(".kt")) {
                true => bail!(NothingToCheck("no Kotlin source found outside tests and build logic")),
                false => bail!(NothingToCheck("no Kotlin source found")),
            }
        }
        Ok(())
    }
}
