//! The artifacts of a class path, and the classes in them, each read when it is first asked for.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use kotlin::index::File;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::classes::{Detail, Stub};
use super::compiled;
use super::format::{HintFile, Library};
use crate::build::Origin;
use crate::syntax::{Language, SourceFile};
use crate::{FileId, Name};
use rayon::prelude::*;

const HINT_FOLDER: &str = "META-INF/koinlint/";

/// Ids from here on are those of stubs, in the order of their classes.
const FIRST_STUB: u32 = 1 << 31;

/// The extractor has its own knowledge of these packages.
const BUILT_IN: &[&str] = &[
    "java/",
    "kotlin/",
    "org/koin/android/",
    "org/koin/androidx/",
    "org/koin/compose/",
    "org/koin/core/",
    "org/koin/dsl/",
    "org/koin/java/",
    "org/koin/ksp/",
    "org/koin/ktor/",
    "org/koin/mp/",
    "org/koin/plugin/",
    "org/koin/viewmodel/",
];

/// Gives the bytes of the entry at a position, or says why it cannot.
pub type EntryReader = Box<dyn Fn(usize) -> Result<Vec<u8>, String> + Send + Sync>;

/// A JAR, a folder of classes, or a hint file, which has one entry with no name.
pub struct Artifact {
    /// What reports call it. Unique on the class path.
    pub name: String,
    pub entries: Vec<String>,
    pub read: EntryReader,
}

/// Whether an archive's entry belongs in [`Artifact::entries`].
pub fn is_wanted_entry(path: &str) -> bool {
    if path.starts_with("META-INF/") { is_hint_file(path) } else { path.ends_with(".class") }
}

fn is_hint_file(path: &str) -> bool {
    path.is_empty() || (path.starts_with(HINT_FOLDER) && path.ends_with(".json"))
}

impl Artifact {
    pub(super) fn path_of(&self, entry: &str) -> String {
        if entry.is_empty() { self.name.clone() } else { format!("{}!/{entry}", self.name) }
    }

    /// Reads an entry and makes something of it. An error names the entry.
    pub(super) fn open<T>(&self, entry: usize, parse: impl FnOnce(Vec<u8>) -> Result<T, String>) -> Result<T, String> {
        let result = (self.read)(entry).and_then(parse);
        result.map_err(|reason| format!("cannot read {}: {reason}", self.path_of(&self.entries[entry])))
    }

    /// Exported hints say more than the classes beside them, which are then read for their signatures alone.
    fn libraries(&self) -> Result<Vec<(Origin, Library)>, String> {
        let mut exported = Vec::new();
        for (entry, _) in self.entries.iter().enumerate().filter(|(_, path)| is_hint_file(path)) {
            exported.extend(self.open(entry, |bytes| HintFile::parse(&bytes))?.projects);
        }
        if exported.is_empty() {
            return Ok(compiled::library(self)?.map(|library| (Origin::Classes, library)).into_iter().collect());
        }
        let files = exported.iter_mut().flat_map(|it| &mut it.source_sets).flat_map(|set| &mut set.files);
        files.for_each(|file| file.path = format!("{}!/{}", self.name, file.path));
        Ok(exported.into_iter().map(|library| (Origin::Hints, library)).collect())
    }
}

pub(super) struct Dependency {
    pub artifact: usize,
    pub origin: Origin,
    pub library: Library,
}

#[derive(Default)]
pub struct ClassPath {
    pub(super) artifacts: Vec<Artifact>,
    pub(super) dependencies: Vec<Dependency>,
    classes: Vec<Class>,
    /// By the folder, with its last `/`.
    packages: FxHashMap<String, Package>,
    troubles: Mutex<BTreeSet<String>>,
}

struct Class {
    artifact: u32,
    entry: u32,
    stub: OnceLock<Option<Box<File>>>,
}

#[derive(Default)]
struct Package {
    classes: Vec<u32>,
    /// The classes that hold top-level declarations, with their bytes.
    facades: OnceLock<Vec<(u32, Vec<u8>)>>,
}

fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn folder_of(package: &str) -> String {
    if package.is_empty() { String::new() } else { package.replace('.', "/") + "/" }
}

impl ClassPath {
    /// Reads what the artifacts say about Koin. Of two classes with one name, the earlier artifact's counts.
    pub fn new(artifacts: Vec<Artifact>) -> Result<Self, String> {
        let libraries: Vec<_> = artifacts.par_iter().map(Artifact::libraries).collect();
        let mut class_path = Self::default();
        for (index, (artifact, libraries)) in artifacts.iter().zip(libraries).enumerate() {
            let dependency = |(origin, library)| Dependency { artifact: index, origin, library };
            class_path.dependencies.extend(libraries?.into_iter().map(dependency));
            class_path.index(index as u32, &artifact.entries);
        }
        Ok(Self { artifacts, ..class_path })
    }

    fn index(&mut self, artifact: u32, entries: &[String]) {
        let mut positions = 0..;
        for run in entries.chunk_by(|one, next| split_folder(one).0 == split_folder(next).0) {
            let folder = split_folder(&run[0]).0;
            let run_positions = positions.by_ref().take(run.len());
            if is_hint_file(&run[0]) || BUILT_IN.iter().any(|start| folder.starts_with(start)) {
                run_positions.for_each(drop);
                continue;
            }
            let first = self.classes.len() as u32;
            self.classes.extend(run_positions.map(|entry| Class { artifact, entry, stub: OnceLock::new() }));
            self.packages.entry(folder.to_owned()).or_default().classes.extend(first..self.classes.len() as u32);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// Why classes that were asked for could not be read. No verdict may be given while there is a reason.
    pub fn troubles(&self) -> Vec<String> {
        self.troubles.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// The stub whose first declaration is the class with this qualified name.
    pub(crate) fn class(&self, qualified: Name) -> Option<&File> {
        if self.is_empty() {
            return None;
        }
        let text = qualified.as_str();
        let splits = text.rmatch_indices('.').map(|(dot, _)| (&text[..dot], &text[dot + 1..]));
        let class = splits.chain([("", text)]).find_map(|(package, name)| {
            let package = self.packages.get(&folder_of(package))?;
            self.find(package, &format!("{}.class", name.replace('.', "$")))
        })?;
        let is_the_class =
            |stub: &&File| stub.source.outlines().first().is_some_and(|first| text.ends_with(first.name.as_str()));
        self.stub(class).filter(is_the_class)
    }

    /// The stubs that may declare a top-level function, property or typealias.
    pub(crate) fn facades(&self, package: Name, name: Name) -> Vec<&File> {
        if self.is_empty() {
            return Vec::new();
        }
        let Some(package) = self.packages.get(&folder_of(package.as_str())) else { return Vec::new() };
        let facades = package.facades.get_or_init(|| {
            let facades = package.classes.iter().filter(|&&class| self.file_name(class).ends_with("Kt.class"));
            facades.filter_map(|&class| Some((class, self.open(class, Ok)?))).collect()
        });
        // A name in a class file follows its length.
        let constant = [&(name.as_str().len() as u16).to_be_bytes(), name.as_str().as_bytes()].concat();
        let finder = memmem::Finder::new(&constant);
        facades
            .iter()
            .filter(|(_, bytes)| finder.find(bytes).is_some())
            .filter_map(|(class, _)| self.stub(*class))
            .collect()
    }

    /// A stub that has been made.
    pub(crate) fn file(&self, id: FileId) -> Option<&File> {
        self.classes.get(id.0.checked_sub(FIRST_STUB)? as usize)?.stub.get()?.as_deref()
    }

    fn find(&self, package: &Package, file_name: &str) -> Option<u32> {
        let is_named = |class: u32| self.entry_path(class).ends_with(file_name) && self.file_name(class) == file_name;
        package.classes.iter().copied().find(|&class| is_named(class))
    }

    fn entry_path(&self, class: u32) -> &str {
        let Class { artifact, entry, .. } = self.classes[class as usize];
        &self.artifacts[artifact as usize].entries[entry as usize]
    }

    fn file_name(&self, class: u32) -> &str {
        split_folder(self.entry_path(class)).1
    }

    fn open<T>(&self, class: u32, parse: impl FnOnce(Vec<u8>) -> Result<T, String>) -> Option<T> {
        let Class { artifact, entry, .. } = self.classes[class as usize];
        let opened = self.artifacts[artifact as usize].open(entry as usize, parse);
        opened.map_err(|reason| self.troubles.lock().unwrap_or_else(PoisonError::into_inner).insert(reason)).ok()
    }

    fn stub(&self, class: u32) -> Option<&File> {
        let Class { artifact, stub, .. } = &self.classes[class as usize];
        let artifact = &self.artifacts[*artifact as usize];
        let make = || {
            let text = self.open(class, |bytes| Ok(Stub::of_class(&bytes, artifact, Detail::Whole)?.into_text()))?;
            let source = SourceFile::skim(text, Language::Kotlin);
            Some(Box::new(File::new(FileId(FIRST_STUB + class), artifact.path_of(self.entry_path(class)), source)))
        };
        stub.get_or_init(make).as_deref()
    }
}
