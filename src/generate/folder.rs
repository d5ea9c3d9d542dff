//! Keeps the generated files in a folder up to date, and leaves all others alone.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use extractor::is_generated;

use super::GeneratedFiles;
use crate::files::{read_text, write_atomically};

/// How a folder differs from what it should hold.
#[derive(Default)]
pub struct Difference<'a> {
    pub outdated: Vec<(PathBuf, &'a str)>,
    pub stale: Vec<PathBuf>,
}

impl<'a> Difference<'a> {
    /// Fails if a file that koinlint did not write is in the way.
    pub fn find(files: &'a GeneratedFiles, folder: &Path) -> anyhow::Result<Self> {
        let mut difference = Self::default();
        for (path, text) in files.iter().map(|(path, text)| (folder.join(path), text)) {
            match read_text(&path) {
                // Git may have checked it out with other line breaks.
                Ok(present) if present.lines().eq(text.lines()) => continue,
                Ok(present) => {
                    ensure!(is_generated(&present), "{} is in the way, and koinlint did not write it", path.display())
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
            }
            difference.outdated.push((path, text));
        }
        if folder.is_dir() {
            difference.stale = stale_files(files, folder)?;
        }
        Ok(difference)
    }

    pub fn is_empty(&self) -> bool {
        self.outdated.is_empty() && self.stale.is_empty()
    }

    pub fn summary(&self, files: &GeneratedFiles) -> String {
        let all = crate::report::counted(files.len(), "generated file");
        format!("{all}: {} written, {} removed", self.outdated.len(), self.stale.len())
    }

    pub fn apply(&self) -> anyhow::Result<()> {
        for path in &self.stale {
            std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        self.outdated.iter().try_for_each(|(path, text)| write_atomically(path, text.as_bytes()))
    }
}

/// Links are not followed, so nothing outside the folder is ever stale.
fn stale_files(files: &GeneratedFiles, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut stale = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build() {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let path = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        let is_candidate = path.ends_with(".koinlint.kt") && entry.file_type().is_some_and(|kind| kind.is_file());
        if is_candidate && !files.contains_key(&path) && is_generated(&read_text(entry.path())?) {
            stale.push(entry.into_path());
        }
    }
    stale.sort();
    Ok(stale)
}
