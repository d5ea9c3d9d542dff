//! The folder or file that is analysed, and which of its files count.

mod enclosing_build;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Context, ensure};
use extractor::FileChange;
use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::checks::TEST_FOLDER;
use crate::files::{ensure_regular, read_script, read_text};

const BUILD_SCRIPTS: [&str; 5] =
    ["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle", "pom.xml"];
const OUTPUT_FOLDERS: [&str; 4] = ["build", "target", "out", "bin"];
type FolderHook = Arc<dyn Fn(&Path) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Root {
    folder: PathBuf,
    only_file: Option<String>,
    /// The relative path of the folder that was asked for, if the root is the build around it.
    subfolder: String,
    /// The projects that builds include from folders that a walk skips.
    included: Arc<Mutex<BTreeSet<PathBuf>>>,
    enter: Option<FolderHook>,
}

/// What was read, sorted by path.
#[derive(Default)]
pub struct Reading {
    pub files: Vec<FileChange>,
    pub troubles: Vec<Trouble>,
}

/// A file or folder that could not be read. There is no verdict while there is one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    pub path: String,
    pub reason: String,
    pub vanished: bool,
}

impl Root {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let whole = fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        if whole.is_dir() {
            return Ok(Self { folder: whole, ..Self::default() });
        }
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        ensure!(name.ends_with(".kt"), "{} is neither a folder nor a Kotlin file", path.display());
        Ok(Self { folder: whole.parent().unwrap_or(&whole).to_owned(), only_file: Some(name), ..Self::default() })
    }

    /// The absolute folder that paths are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The build that this root is a part of, or else this root.
    pub fn with_enclosing_build(self) -> Self {
        match self.only_file.is_none().then(|| enclosing_build::find(&self)).flatten() {
            Some((folder, subfolder)) => Self { folder, subfolder, ..self },
            None => self,
        }
    }

    /// The relative path of the folder that was asked for. Empty for the root itself.
    pub fn subfolder(&self) -> &str {
        &self.subfolder
    }

    /// The folder that was asked for, and each one above it up to the root.
    pub fn folders_above(&self) -> impl Iterator<Item = PathBuf> {
        Path::new(&self.subfolder).ancestors().map(|folder| self.folder.iter().chain(folder).collect())
    }

    /// The root as a path under it spells it, with any links that the path goes through.
    pub fn as_spelled_in<'a>(&'a self, path: &'a Path) -> &'a Path {
        path.ancestors().find(|it| fs::canonicalize(it).is_ok_and(|it| it == self.folder)).unwrap_or(&self.folder)
    }

    /// An absolute path as the analysis spells it, if it is inside the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let text = path.strip_prefix(&self.folder).ok()?.to_string_lossy();
        Some(if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() })
    }

    /// The relative path that holds all that is analysed.
    pub fn whole(&self) -> &str {
        self.only_file.as_deref().unwrap_or("")
    }

    pub fn read_all(&self) -> Reading {
        self.read_under(self.whole())
    }

    /// This root, calling a function with each folder before it lists what is in it.
    pub fn entering(self, enter: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { enter: Some(Arc::new(enter)), ..self }
    }

    /// Whether a walk of the whole would come to this relative path.
    pub fn covers(&self, path: &str) -> bool {
        let (whole, included) = (self.folder.join(path), self.included());
        let folders = whole.ancestors().skip(usize::from(!whole.is_dir()));
        let mut folders = folders.take_while(|it| *it != self.folder && !included.contains(*it));
        match &self.only_file {
            Some(file) => file == path,
            None => path.is_empty() || !folders.any(skips_folder),
        }
    }

    fn included(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.included.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads the inputs at or under a relative path, and the projects that settings scripts among them include.
    pub fn read_under(&self, path: &str) -> Reading {
        let start = self.folder.join(path);
        let (mut reading, mut next) = (Reading::default(), vec![path.to_owned()]);
        let known = self.included().clone().into_iter().filter(|it| it.starts_with(&start) && it.is_dir());
        next.extend(known.filter_map(|folder| self.relative(&folder)));
        while let Some(path) = next.pop() {
            let found = self.walk(&path);
            next.extend(self.include_skipped_projects(&found.files));
            reading.files.extend(found.files);
            reading.troubles.extend(found.troubles);
        }
        reading.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        reading.files.dedup_by(|a, b| a.path == b.path);
        reading.troubles.sort();
        reading.troubles.dedup();
        reading
    }

    /// A project may lie in a folder such as `bin` or `out`. Gives those that were not known to.
    fn include_skipped_projects(&self, files: &[FileChange]) -> Vec<String> {
        let mut folders = extractor::build::included_folders(&build_files(files));
        folders.sort_unstable();
        folders.retain(|folder| {
            let whole = self.folder.join(folder);
            whole.is_dir() && !self.covers(folder) && self.included().insert(whole)
        });
        folders
    }

    /// Reads on as many threads as rayon has.
    fn walk(&self, path: &str) -> Reading {
        let start = self.folder.join(path);
        let reading = Mutex::new(Reading::default());
        let add = |entry| {
            let outcome = self.read_entry(entry);
            let mut reading = reading.lock().unwrap_or_else(PoisonError::into_inner);
            match outcome {
                Ok(file) => reading.files.extend(file),
                Err(trouble) => reading.troubles.push(trouble),
            }
            WalkState::Continue
        };
        if start.is_dir() {
            self.enter.iter().for_each(|enter| enter(&start));
            self.walker(&start).threads(rayon::current_num_threads()).build_parallel().run(|| Box::new(add));
        } else {
            self.walker(&start).build().for_each(|entry| _ = add(entry));
        }
        reading.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The relative path of every file that a walk comes to, input or not.
    pub fn list_files(&self) -> anyhow::Result<Vec<String>> {
        let mut paths = Vec::new();
        let mut walker = self.walker(&self.folder.join(self.whole()));
        self.included().iter().for_each(|folder| _ = walker.add(folder));
        for entry in walker.build() {
            match entry {
                Ok(entry) => paths.extend(self.relative(entry.path()).filter(|_| entry.path().is_file())),
                Err(error) => ensure!(self.walk_trouble(&error).is_none(), error),
            }
        }
        Ok(paths)
    }

    /// Ignore files are not obeyed: the compiler builds an untracked source too.
    fn walker(&self, start: &Path) -> WalkBuilder {
        let enter = self.enter.clone();
        let mut walker = WalkBuilder::new(start);
        walker.standard_filters(false).follow_links(true).filter_entry(move |entry| {
            let is_entered = is_folder(entry) && !skips_folder(entry.path());
            enter.iter().filter(|_| is_entered).for_each(|enter| enter(entry.path()));
            is_entered || !is_folder(entry)
        });
        walker
    }

    fn read_entry(&self, entry: Result<DirEntry, ignore::Error>) -> Result<Option<FileChange>, Trouble> {
        let entry = match entry {
            Ok(entry) if is_folder(&entry) => return Ok(None),
            Ok(entry) => entry,
            Err(error) => return self.walk_trouble(&error).map_or(Ok(None), Err),
        };
        let Some(path) = self.relative(entry.path()).filter(|path| is_input(path)) else { return Ok(None) };
        match read_input(&entry) {
            Ok(text) => Ok(Some(FileChange { path, text: Some(text) })),
            Err(error) => Err(Trouble::new(path, &error)),
        }
    }

    /// A dangling link matters only if it has an input's name.
    fn walk_trouble(&self, error: &ignore::Error) -> Option<Trouble> {
        match error {
            ignore::Error::WithDepth { err, .. } => self.walk_trouble(err),
            ignore::Error::Loop { child, .. } if skips_folder(child) => None,
            ignore::Error::Loop { child, .. } => {
                let reason = "this symbolic link leads to a folder that contains it".to_owned();
                Some(Trouble { path: self.relative(child)?, reason, vanished: false })
            }
            ignore::Error::WithPath { path, err } => {
                let trouble =
                    Trouble::new(self.relative(path)?, err.io_error().unwrap_or(&io::Error::other(err.clone())));
                let harmless = trouble.vanished && path.is_symlink() && !is_input(&trouble.path);
                (!harmless).then_some(Trouble { vanished: trouble.vanished && !path.is_symlink(), ..trouble })
            }
            other => Some(Trouble { path: String::new(), reason: other.to_string(), vanished: false }),
        }
    }
}

impl Trouble {
    fn new(path: String, error: &io::Error) -> Self {
        let vanished = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
        Self { path, reason: error.to_string(), vanished }
    }
}

/// Gradle, too, leaves out an editor's lock and macOS's metadata, which are named after a source.
fn is_input(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    extractor::is_input(path) && !name.starts_with(".#") && !name.starts_with("._")
}

/// Another checkout, made by `git worktree add`. A submodule has such a file too, and is a part of the sources.
fn is_worktree(folder: &Path) -> bool {
    // Most folders are packages, and asking the disk about each would slow every run.
    let is_source_set = |it: &Path| it.parent().and_then(Path::parent).is_some_and(|it| it.ends_with("src"));
    let is_package = folder.ancestors().any(|it| (it.ends_with("kotlin") || it.ends_with("java")) && is_source_set(it));
    let leads_to_worktree = |text: String| Path::new(text.trim()).parent().is_some_and(|it| it.ends_with("worktrees"));
    !is_package && read_script(&folder.join(".git")).is_ok_and(leads_to_worktree)
}

/// Hidden folders, build output, git worktrees and the tests of custom checks.
/// A package or a project may have an output folder's name.
fn skips_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_project = |folder: &Path| folder.join("src").is_dir() || has_build_script(folder);
    let is_output = || folder.parent().is_some_and(is_project) && !has_build_script(folder);
    let is_rule = |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "dl");
    let is_among_rules =
        || folder.parent().and_then(|it| it.read_dir().ok()).is_some_and(|it| it.flatten().any(is_rule));
    name.starts_with('.')
        || name == "node_modules"
        || (name == TEST_FOLDER && is_among_rules())
        || (OUTPUT_FOLDERS.contains(&&*name) && is_output())
        || is_worktree(folder)
}

/// The path and text of each build file among these.
fn build_files(files: &[FileChange]) -> Vec<(&str, &str)> {
    let files = files.iter().filter(|file| extractor::build::is_build_file(&file.path));
    files.filter_map(|file| Some((file.path.as_str(), file.text.as_deref()?))).collect()
}

/// Whether the coming or going of something with this name can change which folders are build output.
pub fn marks_project(name: &str) -> bool {
    name == "src" || BUILD_SCRIPTS.contains(&name)
}

pub fn has_build_script(folder: &Path) -> bool {
    BUILD_SCRIPTS.iter().any(|script| folder.join(script).is_file())
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn read_input(entry: &DirEntry) -> io::Result<String> {
    ensure_regular(entry.file_type().is_some_and(|kind| kind.is_file()))?;
    match entry.path().extension().is_some_and(|extension| extension == "kt" || extension == "java") {
        true => read_text(entry.path()),
        false => read_script(entry.path()),
    }
}
