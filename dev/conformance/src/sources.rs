//! The files of a program.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative to the program's folder.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// The JVM class that holds the file's top-level functions.
    pub fn facade_class(&self) -> String {
        let package = self.text.lines().find_map(|line| line.strip_prefix("package ")).map(str::trim);
        let stem = self.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".kt");
        let stem: String = stem.chars().take(1).flat_map(char::to_uppercase).chain(stem.chars().skip(1)).collect();
        package.map_or_else(|| format!("{stem}Kt"), |package| format!("{package}.{stem}Kt"))
    }
}

pub fn write_sources(files: &[SourceFile], folder: &Path) -> Result<()> {
    for file in files {
        let path = folder.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, &file.text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The Kotlin files under a folder, by path.
pub fn read_sources(folder: &Path) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "kt") {
            files.push(SourceFile::new(path.strip_prefix(folder)?.to_string_lossy(), fs::read_to_string(&path)?));
        }
    }
    Ok(files)
}
