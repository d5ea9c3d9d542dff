//! The files of a repository, and the index of their top-level names.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Relevance;
use crate::build::{Layout, Origin, Project, ProjectId, SourceSetId};
use crate::hints::ClassPath;
use crate::syntax::{SourceFile, Span, WordHash};
use crate::{FileId, Name, Place};

pub(crate) struct File {
    pub id: FileId,
    pub path: String,
    pub source: SourceFile,
    /// `None` outside production code. Such a file is not in the index.
    pub source_set: Option<SourceSetId>,
    /// `None` if nothing in the file can concern Koin.
    pub relevance: Option<Relevance>,
    imports: OnceLock<Imports>,
}

#[derive(Default)]
struct Imports {
    /// From the name in the file to the parent and the original name.
    explicit: FxHashMap<Name, SmallVec<[(Name, Name); 1]>>,
    stars: Vec<Name>,
}

impl File {
    pub fn new(id: FileId, path: String, source: SourceFile) -> Self {
        Self { id, path, source, source_set: None, relevance: None, imports: OnceLock::new() }
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.id, span }
    }

    /// The parents and original names of what is imported as `name`.
    pub fn imported(&self, name: Name) -> &[(Name, Name)] {
        self.imports().explicit.get(&name).map_or(&[], |found| found)
    }

    /// The name that an alias stands for, or else the name itself.
    pub fn original(&self, name: Name) -> Name {
        self.imported(name).first().map_or(name, |(_, original)| *original)
    }

    /// Whether the code spells out a qualified name that begins like this, as it must where two names clash.
    pub fn spells_out(&self, beginning: &str) -> bool {
        let mut words = beginning.split(['@', '.']).filter(|word| !word.is_empty());
        words.all(|word| self.source.may_mention(WordHash::of(word))) && self.source.text.contains(beginning)
    }

    pub fn package_root(&self) -> Name {
        Name::new(self.source.package.as_str().split('.').next().unwrap_or_default())
    }

    pub fn star_imports(&self) -> &[Name] {
        &self.imports().stars
    }

    fn imports(&self) -> &Imports {
        self.imports.get_or_init(|| {
            let mut imports = Imports::default();
            for import in &self.source.imports {
                match import.name {
                    Some(name) => {
                        imports.explicit.entry(import.alias.unwrap_or(name)).or_default().push((import.parent, name));
                    }
                    None => imports.stars.push(import.parent),
                }
            }
            imports
        })
    }

    /// The identifiers in a span, each with its offset in the file.
    pub fn words(&self, span: Span) -> impl Iterator<Item = (u32, &str)> {
        let base = self.source.text.as_ptr() as usize;
        self.source.words(span).map(move |word| ((word.as_ptr() as usize - base) as u32, word))
    }

    pub fn mentions(&self, span: Span, word: &str) -> bool {
        self.source.slice(span).contains(word) && self.source.words(span).any(|found| found == word)
    }
}

/// What holds for the repository as a whole, and changes how every file is linked.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traits {
    /// Without Koin's annotations, JSR-330's belong to another framework.
    pub uses_annotations: bool,
    /// Code imports what KSP generates, which tells where the build files do not.
    pub uses_ksp: bool,
    /// Composables may be inside a scope that another composable opened.
    pub uses_compose_scopes: bool,
    pub exhaustive: bool,
    pub generates: bool,
    pub details: bool,
}

/// Files, each with the index of one of its outlines.
type Outlines = SmallVec<[(FileId, u32); 1]>;

#[derive(Default)]
pub(crate) struct Sources {
    files: Vec<Option<File>>,
    pub layout: Layout,
    pub traits: Traits,
    pub class_path: Arc<ClassPath>,
    /// The projects that have generated module bodies among their sources.
    pub generated_projects: FxHashSet<ProjectId>,
    declarations: FxHashMap<(Name, Name), Outlines>,
    /// How many production files each source set has in each package.
    packages: FxHashMap<Name, SmallVec<[(SourceSetId, u32); 1]>>,
    /// How many production files have a package that begins with each name.
    package_roots: FxHashMap<Name, u32>,
    /// The production files that pass a limit.
    refused: FxHashSet<FileId>,
    /// How often each name is imported, which tells what a library's package holds.
    imported: OnceLock<FxHashMap<(Name, Name), i32>>,
}

impl Sources {
    pub fn file(&self, id: FileId) -> &File {
        self.get(id).expect("ids of removed files are not kept")
    }

    pub fn get(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0 as usize).map_or_else(|| self.class_path.file(id), Option::as_ref)
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().flatten()
    }

    pub fn production_files(&self) -> impl Iterator<Item = &File> {
        self.files().filter(|file| file.source_set.is_some())
    }

    pub fn into_files(self) -> impl Iterator<Item = File> {
        self.files.into_iter().flatten()
    }

    pub fn refused(&self) -> impl Iterator<Item = &File> {
        self.refused.iter().map(|&id| self.file(id))
    }

    pub fn set_relevance(&mut self, id: FileId, relevance: Option<Relevance>) {
        if let Some(Some(file)) = self.files.get_mut(id.0 as usize) {
            file.relevance = relevance;
        }
    }

    pub fn insert(&mut self, file: File) {
        let slot = file.id.0 as usize;
        if let Some(source_set) = file.source_set {
            let package = file.source.package;
            for (index, outline) in file.source.outlines.iter().enumerate() {
                self.declarations.entry((package, outline.name)).or_default().push((file.id, index as u32));
            }
            self.refused.extend(file.source.flaw.as_ref().filter(|flaw| flaw.past_limit).map(|_| file.id));
            self.imported.get_mut().into_iter().for_each(|counts| count_imports(counts, &file, 1));
            *self.package_roots.entry(file.package_root()).or_default() += 1;
            let counts = self.packages.entry(package).or_default();
            match counts.iter_mut().find(|(set, _)| *set == source_set) {
                Some((_, count)) => *count += 1,
                None => counts.push((source_set, 1)),
            }
        }
        if self.files.len() <= slot {
            self.files.resize_with(slot + 1, || None);
        }
        self.files[slot] = Some(file);
    }

    pub fn remove(&mut self, id: FileId) -> Option<File> {
        let file = self.files.get_mut(id.0 as usize)?.take()?;
        let Some(source_set) = file.source_set else { return Some(file) };
        let package = file.source.package;
        *self.package_roots.entry(file.package_root()).or_insert(1) -= 1;
        self.imported.get_mut().into_iter().for_each(|counts| count_imports(counts, &file, -1));
        self.refused.remove(&id);
        for outline in &file.source.outlines {
            let key = (package, outline.name);
            if let Some(found) = self.declarations.get_mut(&key) {
                found.retain(|(holder, _)| *holder != id);
                if found.is_empty() {
                    self.declarations.remove(&key);
                }
            }
        }
        if let Some(counts) = self.packages.get_mut(&package) {
            counts.retain(|(set, count)| {
                *count -= u32::from(*set == source_set);
                *count > 0
            });
        }
        Some(file)
    }

    /// The files and outlines that declare a top-level name.
    pub fn declarations(&self, package: Name, name: Name) -> &[(FileId, u32)] {
        self.declarations.get(&(package, name)).map_or(&[], |found| found)
    }

    pub fn source_sets_with(&self, package: Name) -> impl Iterator<Item = SourceSetId> {
        self.packages.get(&package).into_iter().flatten().map(|(set, _)| *set)
    }

    pub fn has_package(&self, package: Name) -> bool {
        self.source_sets_with(package).any(|set| self.project(self.project_id(set)).origin != Origin::Classes)
    }

    pub fn has_package_root(&self, name: Name) -> bool {
        self.package_roots.get(&name).is_some_and(|files| *files > 0)
    }

    pub fn is_imported_anywhere(&self, parent: Name, name: Name) -> bool {
        let counts = self.imported.get_or_init(|| {
            let mut counts = FxHashMap::default();
            self.production_files().for_each(|file| count_imports(&mut counts, file, 1));
            counts
        });
        counts.get(&(parent, name)).is_some_and(|count| *count > 0)
    }

    pub fn project_id(&self, source_set: SourceSetId) -> ProjectId {
        self.layout.source_sets[source_set.0 as usize].project
    }

    pub fn project(&self, id: ProjectId) -> &Project {
        &self.layout.projects[id.0 as usize]
    }

    pub fn project_of(&self, file: &File) -> &Project {
        static CLASS_PATH: LazyLock<Project> = LazyLock::new(Project::compiled);
        // Only production files are linked, and the stubs of classes that were asked for.
        file.source_set.map_or(&CLASS_PATH, |set| self.project(self.project_id(set)))
    }

    /// Whether a file was made from a class file.
    pub fn is_compiled(&self, file: &File) -> bool {
        self.project_of(file).origin == Origin::Classes
    }
}

fn count_imports(counts: &mut FxHashMap<(Name, Name), i32>, file: &File, change: i32) {
    for name in file.source.imports.iter().filter_map(|import| Some((import.parent, import.name?))) {
        *counts.entry(name).or_default() += change;
    }
}
