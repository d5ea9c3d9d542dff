//! The sources of a revision: those on disk, with Git's text for each one that differs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, anyhow};
use extractor::FileChange;
use rustc_hash::FxHashSet;

use super::git::{Entry, Git, Kind, Revision};
use crate::analysis::{Reading, Root};
use crate::files::lone_cr_to_lf;

/// For each file that may differ from the disk, its text in the revision, or `None` if it was not there.
type OldTexts = BTreeMap<String, Option<String>>;

/// The revision's inputs, and the edit that turns them into those on disk.
pub(super) fn read(root: &Root, revision: &Revision) -> anyhow::Result<(Reading, Vec<FileChange>)> {
    let (mut reading, tree) = std::thread::scope(|threads| {
        let tree = threads.spawn(|| Tree::of(root.folder(), &revision.commit));
        (root.read_all(), tree.join().map_err(|_| anyhow!("reading the revision failed")))
    });
    let on_disk: Vec<_> = reading.files.iter().map(|file| file.path.as_str()).collect();
    let mut old_texts = tree??.old_texts(&on_disk)?;
    old_texts.retain(|path, _| root.covers(path));

    let mut edit = Vec::new();
    for file in &mut reading.files {
        if let Some(old) = old_texts.remove(&file.path).filter(|old| *old != file.text) {
            edit.push(FileChange { path: file.path.clone(), text: std::mem::replace(&mut file.text, old) });
        }
    }
    for (path, text) in old_texts {
        edit.push(FileChange { path: path.clone(), text: None });
        reading.files.push(FileChange { path, text });
    }
    reading.files.retain(|file| file.text.is_some());
    reading.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok((reading, edit))
}

/// A commit, seen from a folder of the working tree.
struct Tree {
    git: Git,
    entries: Vec<Entry>,
    changed: FxHashSet<String>,
}

impl Tree {
    fn of(folder: &Path, commit: &str) -> anyhow::Result<Self> {
        let git = Git(folder.to_owned());
        let (mut entries, changed) = (git.entries(commit)?, git.changed_paths(commit)?.into_iter().collect());
        entries.retain(|entry| entry.kind != Kind::File || extractor::is_input(&entry.path));
        Ok(Self { git, entries, changed })
    }

    fn old_texts(&self, on_disk: &[&str]) -> anyhow::Result<OldTexts> {
        let changed = |kind| self.entries.iter().filter(move |it| it.kind == kind && self.changed.contains(&it.path));
        let (files, mut texts) = (changed(Kind::File).collect::<Vec<_>>(), OldTexts::new());
        for (entry, bytes) in files.iter().zip(self.git.contents(&files)?) {
            texts.insert(entry.path.clone(), Some(lone_cr_to_lf(String::from_utf8_lossy(&bytes).into_owned())));
        }
        texts.extend(self.added(on_disk)?.into_iter().map(|path| (path.to_owned(), None)));
        for submodule in changed(Kind::Submodule) {
            let context = || format!("cannot read the old commit of the submodule {}; fetch it there", submodule.path);
            texts.extend(self.old_texts_of_submodule(submodule, on_disk).with_context(context)?);
        }
        Ok(texts)
    }

    /// An ignored file, such as a generated source, belongs to no revision, and so counts for both.
    fn added<'p>(&self, on_disk: &[&'p str]) -> anyhow::Result<Vec<&'p str>> {
        let known: FxHashSet<_> = self.entries.iter().map(|entry| entry.path.as_str()).collect();
        let folders = |path: &'p str| path.match_indices('/').map(|(slash, _)| &path[..slash]);
        let is_new = |path: &&'p str| !known.contains(path) && !folders(path).any(|folder| known.contains(folder));
        let mut added: Vec<_> = on_disk.iter().copied().filter(is_new).collect();

        // Git refuses to look behind a link or into a submodule, and what it tracks is not ignored.
        let is_plain = |path: &&'p str| {
            !self.changed.contains(*path)
                && folders(path).all(|folder| !self.changed.contains(folder) && !self.git.0.join(folder).is_symlink())
        };
        let untracked: Vec<_> = added.iter().copied().filter(is_plain).collect();
        let ignored: FxHashSet<_> = self.git.ignored(&untracked)?.into_iter().collect();
        added.retain(|path| !ignored.contains(*path));
        Ok(added)
    }

    fn old_texts_of_submodule(&self, submodule: &Entry, on_disk: &[&str]) -> anyhow::Result<OldTexts> {
        let (folder, prefix) = (self.git.0.join(&submodule.path), format!("{}/", submodule.path));
        let inside: Vec<_> = on_disk.iter().filter_map(|path| path.strip_prefix(&prefix)).collect();
        if inside.is_empty() || !folder.join(".git").exists() {
            return Ok(OldTexts::new());
        }
        let texts = Self::of(&folder, &submodule.object)?.old_texts(&inside)?;
        Ok(texts.into_iter().map(|(path, text)| (format!("{prefix}{path}"), text)).collect())
    }
}
