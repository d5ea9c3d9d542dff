//! The files that a layout is read from.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::path;
use crate::syntax::SourceFile;

/// Whether [`Layout::read`](super::Layout::read) wants the text of this file, which is not a `.kt` or `.java` file.
pub fn is_build_file(file: &str) -> bool {
    let name = path::file_name(file);
    matches!(name, "gradle.properties" | "pom.xml" | "AndroidManifest.xml" | ".gitmodules" | "module.yaml")
        || [".gradle", ".gradle.kts", ".versions.toml", ".module-template.yaml"]
            .iter()
            .any(|suffix| name.ends_with(suffix))
        || name.ends_with(".toml") && path::file_name(path::parent(file)) == "gradle"
        || plugin_id(file).is_some()
}

/// Both lists are sorted by the bytes of their paths.
pub struct Files<'a> {
    pub build: Vec<(&'a str, &'a str)>,
    pub sources: Vec<(&'a str, &'a SourceFile)>,
    flaws: Mutex<BTreeSet<String>>,
}

impl<'a> Files<'a> {
    pub fn new(build: &[(&'a str, &'a str)], sources: &[(&'a str, &'a SourceFile)]) -> Self {
        let mut build: Vec<_> = build.iter().map(|&(file, text)| (file, text.trim_start_matches('\u{feff}'))).collect();
        let mut sources = sources.to_vec();
        build.retain(|(file, _)| !is_output(file));
        build.sort_by_key(|(file, _)| *file);
        sources.sort_by_key(|(file, _)| *file);
        Self { build, sources, flaws: Mutex::default() }
    }

    /// Records that a file which the build uses cannot be read whole, and gives the sentence that says so.
    pub fn report(&self, file: &str, flaw: &str) -> String {
        let sentence = format!("{file} {flaw}.");
        self.flaws.lock().unwrap_or_else(PoisonError::into_inner).insert(sentence.clone());
        sentence
    }

    pub fn flaws(&self) -> Vec<String> {
        self.flaws.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub fn text(&self, file: &str) -> Option<&'a str> {
        self.build.binary_search_by_key(&file, |(file, _)| file).ok().map(|index| self.build[index].1)
    }

    /// The folder and text of each build file with this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let files = self.build.iter().filter(move |(file, _)| path::file_name(file) == name);
        files.map(|&(file, text)| (path::parent(file), text))
    }

    pub fn has_any_in(&self, folder: &str) -> bool {
        !path::within(&self.build, folder).is_empty() || !path::within(&self.sources, folder).is_empty()
    }

    /// Spells a folder as the files do. On macOS and Windows, a build may name it in another case.
    pub fn correct_case(&self, folder: &mut String) {
        if self.has_any_in(folder) {
            return;
        }
        let (wanted, depth) = (folder.to_lowercase(), folder.matches('/').count());
        let files = self.build.iter().map(|(file, _)| *file).chain(self.sources.iter().map(|(file, _)| *file));
        let mut folders = files.filter_map(|file| Some(&file[..file.match_indices('/').nth(depth)?.0]));
        if let Some(spelling) = folders.find(|it| it.len() == wanted.len() && it.to_lowercase() == wanted) {
            spelling.clone_into(folder);
        }
    }

    /// The folders of the Git submodules that are not checked out.
    pub fn absent_submodules(&self) -> Vec<String> {
        let entries = self.named(".gitmodules").flat_map(|(folder, text)| {
            let paths = assignments(text).filter(|(key, _)| *key == "path");
            paths.map(move |(_, relative)| path::join(folder, relative.trim_matches('"')))
        });
        entries.filter(|folder| !self.has_any_in(folder)).collect()
    }
}

/// The `key = value` lines of a properties file.
pub fn assignments(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
    lines.filter_map(|line| line.split_once(['=', ':'])).map(|(key, value)| (key.trim(), value.trim()))
}

/// Whether a build wrote this file.
pub fn is_output(file: &str) -> bool {
    let mut parts = file.split('/').take_while(|part| *part != "src").peekable();
    while let Some(part) = parts.next() {
        let is_product = |next: &&str| {
            next.starts_with("generated") || matches!(*next, "tmp" | "intermediates" | "classes" | "kotlin-dsl")
        };
        if part == "node_modules" || matches!(part, "build" | "target") && parts.peek().is_some_and(is_product) {
            return true;
        }
    }
    false
}

/// The id that a file gives a plugin class, as `java-gradle-plugin` would.
pub(super) fn plugin_id(file: &str) -> Option<&str> {
    path::file_name(file)
        .strip_suffix(".properties")
        .filter(|_| path::parent(file).ends_with("META-INF/gradle-plugins"))
}
