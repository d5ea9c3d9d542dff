//! Finds the builds of a repository, and the folder and script of each of their projects.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::logic::{Logic, is_script};
use super::settings::{Descriptor, Settings};
use super::value::{Memory, Value};
use crate::build::declared::{Declared, squash};
use crate::build::files::{Files, assignments};
use crate::build::path;
use rayon::prelude::*;

pub struct Build<'f> {
    pub folder: &'f str,
    pub settings: Settings,
    pub settings_file: Option<String>,
}

/// The builds in the order of their folders. `notes` learns of the scripts that no build includes.
pub fn find<'a>(files: &Files<'a>, logic: &'a Logic<'a>, notes: &mut Vec<String>) -> Vec<Build<'a>> {
    let named = |names: [&'static str; 2]| {
        let found =
            files.build.iter().map(|(file, _)| *file).filter(move |file| names.contains(&path::file_name(file)));
        found.filter(|file| !is_test_data(file))
    };
    let settings: BTreeMap<_, _> =
        named(["settings.gradle", "settings.gradle.kts"]).map(|it| (path::parent(it), it)).collect();
    let mut builds: BTreeMap<_, _> =
        settings.par_iter().map(|(&folder, file)| (folder, read(files, logic, folder, file))).collect();
    let mut scripted: Vec<_> = named(["build.gradle", "build.gradle.kts"]).map(path::parent).collect();
    scripted.sort_unstable();
    scripted.dedup();
    let included: FxHashSet<_> = builds.values().flat_map(|it| it.settings.included_builds.clone()).collect();
    let mut claimed: FxHashSet<_> =
        builds.values().flat_map(|it| it.settings.projects.values()).map(|it| it.folder.clone()).collect();
    for folder in scripted {
        if !claimed.insert(folder.to_owned()) {
            continue;
        }
        let stands_alone = included.contains(folder) || path::file_name(folder) == "buildSrc";
        let enclosing = path::ancestors(folder).find(|it| builds.contains_key(it)).unwrap_or("");
        let root = if stands_alone { folder } else { enclosing };
        let build = builds.entry(root).or_insert_with(|| Build::implied(root));
        if build.settings.is_partial || root == folder || is_parent_of_included(build, folder) {
            build.add(folder);
        } else {
            notes.push(format!("{folder} has a build script, but the settings do not include it."));
        }
    }
    builds.into_values().collect()
}

/// Gradle makes `:a` when `:a:b` is included.
fn is_parent_of_included(build: &Build<'_>, folder: &str) -> bool {
    let prefix = format!("{}:", build.path_of(folder));
    build.settings.projects.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix))
}

/// Whether a script is a resource of some project, such as a template or a build for a test to run.
fn is_test_data(file: &str) -> bool {
    file.split_once("src/").is_some_and(|(_, rest)| matches!(rest.split('/').nth(1), Some("resources" | "assets")))
}

fn read<'a>(files: &Files<'a>, logic: &'a Logic<'a>, folder: &'a str, file: &str) -> Build<'a> {
    let project = Declared { build: folder.to_owned(), folder: folder.to_owned(), ..Declared::default() };
    let mut memory = Memory::new();
    load_properties(&mut memory, files, folder);
    let mut evaluator = Evaluator::new(logic, memory, project);
    evaluator.is_settings = true;
    evaluator.run_file(file);
    let mut build = Build { folder, settings: evaluator.settings, settings_file: Some(file.to_owned()) };
    build.settings.is_partial |= evaluator.project.unknowns.structure;
    let named = build.settings.projects.values_mut().map(|project| &mut project.folder);
    named.chain(&mut build.settings.included_builds).for_each(|folder| files.correct_case(folder));
    build.add(folder);
    let may_rename = build.settings.renames_scripts || build.settings.is_partial;
    for project in build.settings.projects.values_mut().filter(|it| may_rename && it.folder != folder) {
        if project.script(files).is_none() {
            project.build_file = likeliest_script(files, &project.folder).map(str::to_owned);
        }
    }
    build
}

/// The name of a folder's only script, or of the only one that is named after the folder.
fn likeliest_script<'a>(files: &Files<'a>, folder: &str) -> Option<&'a str> {
    let scripts = path::within(&files.build, folder).iter().map(|(file, _)| *file);
    let scripts = scripts.filter(|file| path::parent(file) == folder && is_script(file)).map(path::file_name);
    let mut names: Vec<_> = scripts.filter(|name| !name.starts_with("settings.")).collect();
    if names.len() > 1 {
        names.retain(|name| squash(name).contains(&squash(path::file_name(folder))));
    }
    names.pop().filter(|_| names.is_empty())
}

pub fn load_properties<'a>(memory: &mut Memory<'a>, files: &Files<'a>, folder: &str) {
    for (name, value) in assignments(files.text(&path::join(folder, "gradle.properties")).unwrap_or_default()) {
        memory.put(Memory::PROPERTIES, name, Value::Text(value));
    }
}

impl<'f> Build<'f> {
    fn implied(folder: &'f str) -> Self {
        let mut build =
            Self { folder, settings: Settings { is_partial: true, ..Settings::default() }, settings_file: None };
        build.add(folder);
        build
    }

    fn path_of(&self, folder: &str) -> String {
        format!(":{}", path::below(self.folder, folder).unwrap_or(folder).replace('/', ":"))
    }

    fn add(&mut self, folder: &str) {
        let descriptor = Descriptor { folder: folder.to_owned(), ..Descriptor::default() };
        let path = self.path_of(folder);
        match self.settings.projects.get_mut(&path) {
            Some(known) if known.folder == folder => {}
            // The settings gave this path to another folder.
            Some(_) => drop(self.settings.projects.insert(format!("{path}:"), descriptor)),
            None => drop(self.settings.projects.insert(path, descriptor)),
        }
    }

    /// A fresh memory with the build's catalogs.
    pub fn memory<'a>(&self, logic: &'a Logic<'a>) -> Memory<'a> {
        let mut memory = Memory::new();
        let default =
            path::ancestors(self.folder).find_map(|it| logic.catalog(&path::join(it, "gradle/libs.versions.toml")));
        let declared =
            self.settings.catalogs.iter().filter_map(|(name, file)| Some((name.as_str(), logic.catalog(file)?)));
        for (name, catalog) in default.map(|catalog| ("libs", catalog)).into_iter().chain(declared) {
            memory.put(Memory::CATALOGS, super::value::keep(name), Value::Catalog(catalog));
        }
        memory
    }
}

impl Descriptor {
    pub fn script(&self, files: &Files<'_>) -> Option<String> {
        let own_name = path::file_name(&self.folder);
        let names =
            self.build_file.clone().into_iter().chain(["build.gradle".to_owned(), "build.gradle.kts".to_owned()]);
        let names = names.chain([".gradle.kts", ".gradle"].into_iter().map(|suffix| format!("{own_name}{suffix}")));
        names.map(|name| path::join(&self.folder, &name)).find(|file| is_script(file) && files.text(file).is_some())
    }
}
