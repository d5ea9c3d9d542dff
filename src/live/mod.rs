//! An analysis that follows the disk, an editor's buffers, and its own settings.

mod generator;
mod mirror;
mod watcher;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use mirror::Mirror;

use crate::analysis::{Analysis, Root, Settings};
use crate::checks::Rules;
use crate::files::resolved;
use crate::verdict::Verdict;
pub use generator::Generator;
pub use watcher::{Batch, DiskEvent, Watcher};

pub type LoadSettings = Box<dyn Fn(&Root) -> anyhow::Result<Settings>>;

pub struct Live {
    root: Root,
    load_settings: LoadSettings,
    watcher: Option<Arc<Watcher>>,
    mirror: Mirror,
    /// `None` until the settings have once been good, and after a rule ran away.
    analysis: Option<Analysis>,
    /// Why the newest settings or rules are not in use.
    problem: Option<anyhow::Error>,
    origins: Vec<PathBuf>,
}

impl Live {
    /// With a watcher, each folder is watched before it is read, so that no change falls between the two.
    pub fn open(
        mut root: Root,
        watcher: Option<Watcher>,
        load_settings: impl Fn(&Root) -> anyhow::Result<Settings> + 'static,
    ) -> Self {
        let watcher = watcher.map(Arc::new);
        if let Some(watcher) = watcher.clone() {
            root = root.entering(move |folder| watcher.watch(folder));
        }
        let (load_settings, mirror) = (Box::new(load_settings), Mirror::default());
        let mut live =
            Self { root, load_settings, watcher, mirror, analysis: None, problem: None, origins: Vec::new() };
        live.restart();
        live
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_ref()
    }

    pub fn problem(&self) -> Option<&anyhow::Error> {
        self.problem.as_ref()
    }

    pub fn verdict(&self) -> anyhow::Result<Verdict> {
        if let Some(watcher) = &self.watcher {
            watcher.ensure_complete()?;
        }
        Verdict::of(
            self.analysis().ok_or_else(|| anyhow!("nothing is checked until the rules and settings are fixed"))?,
        )
    }

    /// Makes the watcher report when one of these files, or a folder that holds it, changes or goes.
    fn watch_files(&self, files: &[PathBuf]) {
        self.watcher.iter().for_each(|watcher| watcher.watch_files(files));
    }

    /// Lends the analysis to work that leaves it as it was.
    pub fn try_out<T>(&mut self, work: impl FnOnce(&mut Analysis) -> anyhow::Result<T>) -> Option<T> {
        work(self.analysis.as_mut()?).map_err(|error| (self.analysis, self.problem) = (None, Some(error))).ok()
    }

    /// Lets an editor's text stand in for a file, until `None` gives the disk its say again. Takes effect at `refresh`.
    pub fn set_buffer(&mut self, path: &str, text: Option<String>) {
        self.mirror.set_buffer(path, text.map(crate::files::lone_cr_to_lf));
    }

    /// Looks again at these absolute paths, and at all under them. Gives whether anything was different.
    pub fn refresh(&mut self, paths: &BTreeSet<PathBuf>) -> bool {
        let is_origin = paths.iter().any(|path| self.is_origin(path));
        if (is_origin || self.analysis.is_none()) && self.restart() {
            return true;
        }
        let Some(analysis) = &mut self.analysis else { return true };
        let troubles_before = analysis.troubles.clone();
        let linked = self.mirror.links_to(paths);
        let relative = paths.iter().filter_map(|path| self.root.relative(path)).chain(linked);
        let changes = self.mirror.refresh(&self.root, relative, &mut analysis.troubles);
        self.watcher.iter().for_each(|watcher| watcher.watch_files(&self.mirror.link_targets()));
        if changes.is_empty() {
            return is_origin || analysis.troubles != troubles_before;
        }
        if let Err(error) = analysis.update(changes) {
            (self.analysis, self.problem) = (None, Some(error));
        }
        true
    }

    /// An editor's swap and backup files change no setting.
    fn is_origin(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_scratch = name.starts_with(['.', '#']) || name.ends_with('~');
        self.origins.iter().any(|origin| origin.starts_with(path) || (path.starts_with(origin) && !is_scratch))
    }

    /// Starts anew with the current settings and rules. If they are broken, the last good ones stay.
    fn restart(&mut self) -> bool {
        let mut mirror = self.mirror.with_buffers_only();
        let started = (self.load_settings)(&self.root).and_then(|settings| {
            self.origins = settings.origins.iter().map(|origin| resolved(origin)).collect();
            self.watcher.iter().for_each(|watcher| watcher.watch_origins(&self.origins));
            let rules = |settings: &Settings| Rules::load(&settings.rule_folders).map(Arc::new);
            Analysis::start(Settings { expects_changes: true, ..settings }, rules, || mirror.read_all(&self.root))
        });
        match started {
            Ok(analysis) => (self.analysis, self.mirror, self.problem) = (Some(analysis), mirror, None),
            Err(error) => self.problem = Some(error),
        }
        self.watch_files(&self.mirror.link_targets());
        self.problem.is_none()
    }
}
