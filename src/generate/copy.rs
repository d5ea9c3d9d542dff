//! A copy of the sources with the rewrites applied. It holds nothing that the repository keeps private.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::RewrittenFile;
use crate::analysis::Root;
use crate::files::{replace, resolved, write_atomically};

/// Lists the files of a copy, so that the next run can tell them from files that it must leave alone.
const COPY_LIST: &str = ".koinlint-copy";
/// Android's file for one machine's paths and keys, which is private even where no ignore file says so.
const LOCAL_SETTINGS: &str = "local.properties";

/// The relative paths of a root's files, by what a copy does with them.
#[derive(Default)]
pub struct Selection {
    pub copied: BTreeSet<String>,
    /// Hidden, or ignored by git.
    pub private: Vec<String>,
    /// Reached through a link that leaves the root.
    pub outside: Vec<String>,
}

impl Selection {
    pub fn changed(rewritten: &[RewrittenFile]) -> Self {
        Self { copied: rewritten.iter().map(|file| file.path.clone()).collect(), ..Self::default() }
    }

    /// An ignored source is copied too, since the compiler builds it.
    pub fn whole(root: &Root, rewritten: &[RewrittenFile]) -> anyhow::Result<Self> {
        let (mut selection, shared) = (Self::changed(rewritten), shared_files(root.folder()));
        let is_source = |file: &Path| file.extension().is_some_and(|it| it == "kt" || it == "java");
        for path in root.list_files()? {
            if path.ends_with(".koinlint.kt") || selection.copied.contains(&path) {
                continue;
            }
            match resolved(&root.folder().join(&path)) {
                file if !file.starts_with(root.folder()) => selection.outside.push(path),
                file if shared.contains(&file) || is_source(&file) => _ = selection.copied.insert(path),
                _ => selection.private.push(path),
            }
        }
        selection.outside.sort();
        Ok(selection)
    }
}

/// The files that are neither hidden nor ignored. Outside a git repository, the folder's own ignore files hold.
fn shared_files(folder: &Path) -> BTreeSet<PathBuf> {
    let is_in_git = folder.ancestors().any(|ancestor| ancestor.join(".git").exists());
    let walk = ignore::WalkBuilder::new(folder).ignore(false).require_git(is_in_git).parents(is_in_git).build();
    walk.flatten().filter(|entry| entry.file_name() != LOCAL_SETTINGS).map(|entry| entry.into_path()).collect()
}

/// A folder that is empty, or holds an earlier copy.
pub struct SourceCopy<'a> {
    root: &'a Root,
    folder: &'a Path,
    earlier: Vec<String>,
}

impl<'a> SourceCopy<'a> {
    /// Fails if the folder holds other files, or would be read as sources.
    pub fn open(root: &'a Root, folder: &'a Path) -> anyhow::Result<Self> {
        let shown = folder.display();
        let is_read = |path: String| root.covers(&format!("{path}/file")) || path.is_empty();
        ensure!(
            !root.relative(&resolved(folder)).is_some_and(is_read),
            "{shown} is among the sources; choose a folder outside them, or under `build`"
        );
        let Ok(list) = fs::read(folder.join(COPY_LIST)) else {
            let mut entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
            let is_empty = entries.all(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
            ensure!(is_empty, "{shown} holds files, and is not a copy that koinlint wrote");
            return Ok(Self { root, folder, earlier: Vec::new() });
        };
        let mut earlier: Vec<String> =
            serde_json::from_slice(&list).with_context(|| format!("{shown}/{COPY_LIST} is damaged"))?;
        earlier.retain(|path| Path::new(path).components().all(|it| matches!(it, Component::Normal(_))));
        Ok(Self { root, folder, earlier })
    }

    /// `rewritten` is sorted by path.
    pub fn write(&self, paths: &BTreeSet<String>, rewritten: &[RewrittenFile]) -> anyhow::Result<()> {
        let folders: BTreeSet<_> = paths.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        for folder in folders {
            self.create_folder(folder)
                .with_context(|| format!("cannot write {}", self.folder.join(folder).display()))?;
        }
        for gone in self.earlier.iter().filter(|path| !paths.contains(*path)).map(|path| self.folder.join(path)) {
            if gone.is_file() {
                fs::remove_file(&gone).with_context(|| format!("cannot remove {}", gone.display()))?;
            }
        }
        write_atomically(&self.folder.join(COPY_LIST), &serde_json::to_vec(paths)?)?;
        paths.par_iter().try_for_each(|path| {
            let index = rewritten.binary_search_by(|file| file.path.cmp(path)).ok();
            self.copy_file(path, index.map(|it| &rewritten[it])).with_context(|| format!("cannot copy {path}"))
        })
    }

    /// Others get no more access to the folder than to its original.
    fn create_folder(&self, relative: &Path) -> std::io::Result<()> {
        let folder = self.folder.join(relative);
        fs::create_dir_all(&folder)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt};
            let present = folder.metadata()?.mode();
            let narrowed = present & (self.root.folder().join(relative).metadata()?.mode() | !0o077);
            if narrowed != present {
                fs::set_permissions(&folder, PermissionsExt::from_mode(narrowed))?;
            }
        }
        Ok(())
    }

    fn copy_file(&self, path: &str, rewritten: Option<&RewrittenFile>) -> std::io::Result<()> {
        let (from, to) = (self.root.folder().join(path), self.folder.join(path));
        let bytes = rewritten.map_or_else(|| fs::read(&from), |file| Ok(file.after.clone().into_bytes()))?;
        let permissions = from.metadata()?.permissions();
        let is_current =
            to.symlink_metadata().is_ok_and(|it| it.permissions() == permissions) && fs::read(&to)? == bytes;
        if is_current { Ok(()) } else { replace(&to, &bytes, Some(permissions)) }
    }
}
