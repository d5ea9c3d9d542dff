//! The files of a repository, and the index of their top-level names.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::codebase::SourceSetId;
use super::file::{File, FileId};
use crate::Name;

/// Files, each with the index of one of its outlines.
type Outlines = SmallVec<[(FileId, u32); 1]>;

#[derive(Default)]
pub struct Index {
    files: Vec<Option<File>>,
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

impl Index {
    pub fn get(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0 as usize)?.as_ref()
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
        self.refused.iter().filter_map(|&id| self.get(id))
    }

    pub fn set_domain_data(&mut self, id: FileId, data: Option<impl std::any::Any + Send + Sync>) {
        if let Some(Some(file)) = self.files.get_mut(id.0 as usize) {
            file.domain_data = data.map(|data| Box::new(data) as _);
        }
    }

    pub fn insert(&mut self, file: File) {
        let slot = file.id.0 as usize;
        if let Some(source_set) = file.source_set {
            let package = file.source.package;
            for (index, outline) in file.source.outlines().iter().enumerate() {
                self.declarations.entry((package, outline.name)).or_default().push((file.id, index as u32));
            }
            self.refused.extend(file.source.flaw().filter(|flaw| flaw.past_limit).map(|_| file.id));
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
        for outline in file.source.outlines() {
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
    pub fn declarations(&self, package: Name, name: Name) -> impl Iterator<Item = (&File, usize)> {
        let found = self.declarations.get(&(package, name)).into_iter().flatten();
        found.filter_map(|&(file, outline)| Some((self.get(file)?, outline as usize)))
    }

    pub fn source_sets_with(&self, package: Name) -> impl Iterator<Item = SourceSetId> {
        self.packages.get(&package).into_iter().flatten().map(|(set, _)| *set)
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
}

fn count_imports(counts: &mut FxHashMap<(Name, Name), i32>, file: &File, change: i32) {
    for name in file.source.imports.iter().filter_map(|import| Some((import.parent, import.name?))) {
        *counts.entry(name).or_default() += change;
    }
}
