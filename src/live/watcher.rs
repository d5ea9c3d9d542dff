//! The operating system's news of changed files, gathered until a save is complete.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, EventKindMask, RecursiveMode, Watcher as _};

/// inotify spends a watch on each folder, so it gets only those that are read, and never hears of a build at work.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

/// How long no event must come after a finished save.
const LEAST_PATIENCE: Duration = Duration::from_micros(300);
/// More files mean that more may follow.
const PATIENCE_PER_FILE: Duration = Duration::from_micros(200);
/// The most, which also holds while a file is still open or missing, as in the middle of a save.
const MOST_PATIENCE: Duration = Duration::from_millis(40);
/// Events that never pause still get a verdict this often.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct DiskEvent(notify::Result<notify::Event>);

pub struct Watcher {
    root: PathBuf,
    system: Mutex<notify::RecommendedWatcher>,
    failure: OnceLock<String>,
}

impl Watcher {
    pub fn new(root: &Path, deliver: impl Fn(DiskEvent) + Send + 'static) -> anyhow::Result<Self> {
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let start = || {
            let mut system = notify::RecommendedWatcher::new(move |event| deliver(DiskEvent(event)), config)?;
            system.watch(
                root,
                if WATCHES_EACH_FOLDER { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive },
            )?;
            notify::Result::Ok(system)
        };
        let system = start().with_context(|| format!("cannot watch {}", root.display()))?;
        Ok(Self { root: root.to_owned(), system: Mutex::new(system), failure: OnceLock::new() })
    }

    pub(super) fn watch(&self, folder: &Path) {
        if !WATCHES_EACH_FOLDER && folder.starts_with(&self.root) {
            return;
        }
        let outcome =
            self.system.lock().unwrap_or_else(PoisonError::into_inner).watch(folder, RecursiveMode::NonRecursive);
        // Whoever reads a folder that is gone or closed reports that.
        if outcome.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) {
            self.failure.get_or_init(|| folder.display().to_string());
        }
    }

    /// Watches each file or folder, and the place where it would appear.
    pub(super) fn watch_origins(&self, origins: &[PathBuf]) {
        for origin in origins {
            origin.ancestors().skip(1).filter(|folder| folder.is_dir()).take(1).for_each(|folder| self.watch(folder));
            let entries = ignore::WalkBuilder::new(origin).standard_filters(false).hidden(true).build().flatten();
            entries.filter(|entry| entry.path().is_dir()).for_each(|folder| self.watch(folder.path()));
        }
    }

    /// Watches the folders on the way from the root to each file.
    pub(super) fn watch_files(&self, files: &[PathBuf]) {
        let above = |file| Path::ancestors(file).skip(1).take_while(|folder| !self.root.starts_with(folder));
        let folders = files.iter().flat_map(|file| above(file.as_path()).chain(file.parent()));
        folders.collect::<BTreeSet<_>>().into_iter().for_each(|folder| self.watch(folder));
    }

    pub(super) fn ensure_complete(&self) -> anyhow::Result<()> {
        match self.failure.get() {
            Some(folder) => {
                bail!("cannot watch {folder}: raise the system's `fs.inotify.max_user_watches`, and start again")
            }
            None => Ok(()),
        }
    }
}

/// Events that belong together.
pub struct Batch {
    pub paths: BTreeSet<PathBuf>,
    pub started: Instant,
    /// Inputs that are being written, or that were taken away and may be about to come back.
    unfinished: BTreeSet<PathBuf>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { paths: BTreeSet::new(), started: Instant::now(), unfinished: BTreeSet::new() }
    }
}

impl Batch {
    /// Where events were lost, the whole root is looked at again.
    pub fn add(&mut self, DiskEvent(event): DiskEvent, root: &Path) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.paths.insert(root.to_owned());
            return;
        };
        let finishes = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => true,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) if WATCHES_EACH_FOLDER => {
                return;
            }
            _ => false,
        };
        for path in event.paths {
            if finishes {
                self.unfinished.remove(&path);
            } else if is_source(&path) && !matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
                self.unfinished.insert(path.clone());
            }
            self.paths.insert(path);
        }
    }

    /// How long to wait for another event, if at all.
    pub fn patience(&self) -> Option<Duration> {
        let for_saves = (LEAST_PATIENCE + PATIENCE_PER_FILE * self.paths.len() as u32).min(MOST_PATIENCE);
        (self.started.elapsed() < LONGEST_WAIT).then_some(if self.unfinished.is_empty() {
            for_saves
        } else {
            MOST_PATIENCE
        })
    }
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "dl") || extractor::is_input(&path.to_string_lossy())
}
