//! A build's files, in memory and on disk.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Texts by their paths.
pub type Sources = BTreeMap<String, String>;

/// Its name has no leading dot, which would hide it.
pub fn scratch_folder() -> Result<TempDir> {
    Ok(tempfile::Builder::new().prefix("koinlint").tempdir()?)
}

pub fn save(folder: &Path, path: &str, text: &str) -> Result<()> {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(std::fs::write(path, text)?)
}

pub fn save_all(folder: &Path, sources: &Sources) -> Result<()> {
    sources.iter().try_for_each(|(path, text)| save(folder, path, text))
}
