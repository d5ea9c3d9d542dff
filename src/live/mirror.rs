//! What the analysis has been told of each file, so that it is told only what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Bound;
use std::path::PathBuf;

use extractor::FileChange;
use rayon::prelude::*;

use crate::analysis::{Reading, Root, marks_project};

#[derive(Default)]
pub struct Mirror {
    hashes: BTreeMap<String, u64>,
    buffers: BTreeMap<String, String>,
    /// The target of each input that is a symbolic link, whose changes are reported under the target's name.
    links: BTreeMap<String, PathBuf>,
}

impl Mirror {
    pub fn with_buffers_only(&self) -> Self {
        Self { buffers: self.buffers.clone(), ..Self::default() }
    }

    pub fn set_buffer(&mut self, path: &str, text: Option<String>) {
        match text {
            Some(text) => self.buffers.insert(path.to_owned(), text),
            None => self.buffers.remove(path),
        };
    }

    pub fn link_targets(&self) -> Vec<PathBuf> {
        self.links.values().cloned().collect()
    }

    /// The inputs that are links to these paths, or to files under them.
    pub fn links_to(&self, paths: &BTreeSet<PathBuf>) -> Vec<String> {
        let links = self.links.iter().filter(|(_, target)| target.ancestors().any(|it| paths.contains(it)));
        links.map(|(link, _)| link.clone()).collect()
    }

    pub fn read_all(&mut self, root: &Root) -> Reading {
        let reading = self.read(root, root.whole());
        self.hashes = reading.files.par_iter().map(|file| (file.path.clone(), hash(file))).collect();
        reading
    }

    /// The changes at and under these paths. `troubles` is brought up to date for them too.
    pub fn refresh(
        &mut self,
        root: &Root,
        paths: impl Iterator<Item = String>,
        troubles: &mut BTreeMap<String, String>,
    ) -> Vec<FileChange> {
        let paths: BTreeSet<_> = paths.map(|path| self.widened(root, path)).collect();
        let outermost = paths.iter().filter(|path| !parents(path).any(|parent| paths.contains(parent)));
        let mut changes = Vec::new();
        for path in outermost {
            let reading = self.read(root, path);
            troubles.retain(|troubled, _| troubled != path && !parents(troubled).any(|parent| parent == path));
            troubles.extend(reading.troubles.into_iter().map(|trouble| (trouble.path, trouble.reason)));

            let is_gone = |known: &&String| reading.files.binary_search_by(|file| file.path.cmp(known)).is_err();
            let gone: Vec<_> = under(&self.hashes, path).map(|(known, _)| known).filter(is_gone).cloned().collect();
            for path in gone {
                self.hashes.remove(&path);
                changes.push(FileChange { path, text: None });
            }
            changes.extend(reading.files.into_iter().filter(|file| {
                let hash = hash(file);
                self.hashes.insert(file.path.clone(), hash) != Some(hash)
            }));
        }
        changes
    }

    /// A build script that comes or goes changes what is build output beside it, so its folder is read again.
    fn widened(&self, root: &Root, path: String) -> String {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let stays = || self.hashes.contains_key(&path) && root.folder().join(&path).exists();
        match path.is_empty() || (marks_project(name) && !stays()) {
            true if folder.is_empty() => root.whole().to_owned(),
            true => folder.to_owned(),
            false => path,
        }
    }

    /// The disk under the buffers. A file that vanishes is simply gone, since its event is on the way.
    fn read(&mut self, root: &Root, path: &str) -> Reading {
        let mut reading = if root.covers(path) { root.read_under(path) } else { Reading::default() };
        self.links.par_extend(reading.files.par_iter().filter_map(|file| {
            let link = Some(root.folder().join(&file.path)).filter(|it| it.is_symlink())?;
            Some((file.path.clone(), link.canonicalize().ok()?))
        }));
        reading.troubles.retain(|trouble| !trouble.vanished && !self.buffers.contains_key(&trouble.path));
        for (path, text) in
            under(&self.buffers, path).filter(|(path, _)| extractor::is_input(path) && root.covers(path))
        {
            let file = FileChange { path: path.clone(), text: Some(text.clone()) };
            match reading.files.binary_search_by(|file| file.path.cmp(path)) {
                Ok(index) => reading.files[index] = file,
                Err(index) => reading.files.insert(index, file),
            }
        }
        reading
    }
}

fn hash(file: &FileChange) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(&file.text)
}

/// The folders that hold a path, up to the root, which is empty.
fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash]).chain((!path.is_empty()).then_some(""))
}

/// The entries at and under a path.
fn under<'a, T>(map: &'a BTreeMap<String, T>, path: &str) -> impl Iterator<Item = (&'a String, &'a T)> {
    let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
    let inside = map.range((Bound::Excluded(prefix.clone()), Bound::Unbounded));
    map.get_key_value(path).into_iter().chain(inside.take_while(move |(known, _)| known.starts_with(&prefix)))
}
