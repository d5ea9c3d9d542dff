//! Gradle builds, followed symbolically from their settings to each project's declarations.

mod android;
mod builds;
mod catalog;
mod dependencies;
mod dispatch;
mod evaluator;
mod kotlin;
mod logic;
mod place;
mod plugins;
mod project;
mod resolution;
mod settings;
mod standard;
mod value;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::builds::Build;
use self::evaluator::{Evaluator, Trigger};
use self::logic::{Logic, Parsed};
use self::value::{Memory, Value};
use super::declared::{Declared, Notation, Role, Usage};
use super::files::{Files, assignments, plugin_id};
use super::path;
use super::script::Script;

/// Every project of every Gradle build. `notes` learns what was left out.
pub fn read(files: &Files<'_>, notes: &mut Vec<String>) -> Vec<Declared> {
    let parsed = Parsed::new(files);
    let bare = Logic::new(&parsed);
    let builds = builds::find(files, &bare, notes);
    let publishers = find_build_logic(files, &bare, &builds);
    let sources =
        publishers.iter().flat_map(|(folder, _)| path::within(&files.sources, &path::join(folder, "src/main")));
    let sources: Vec<_> = sources.collect();
    let trees: Vec<_> = sources.par_iter().map(|(file, source)| (*file, Script::parse(file, &source.text))).collect();

    let mut logic = Logic::new(&parsed);
    trees.iter().for_each(|(file, script)| logic.add_source(file, script));
    for (folder, plugins) in &publishers {
        plugins.iter().for_each(|(id, class)| logic.add_plugin_class(folder, id, class));
        let scripts = path::within(&files.build, &path::join(folder, "src/main")).iter();
        for (file, text) in scripts.clone() {
            let class = assignments(text).find(|(name, _)| *name == "implementation-class");
            if let Some((id, (_, class))) = plugin_id(file).zip(class) {
                logic.add_plugin_class(folder, id, class.rsplit('.').next().unwrap_or(class));
            }
        }
        scripts.filter(|(file, _)| logic::is_script(file)).for_each(|(file, _)| logic.add_precompiled_script(file));
    }
    let is_logic = |folder: &String| publishers.iter().any(|(it, _)| path::below(folder, it).is_some());
    logic.has_included_builds = builds.iter().any(|build| !build.settings.included_builds.iter().all(is_logic));
    let mut included = builds.iter().flat_map(|build| &build.settings.included_builds);
    logic.has_hidden_plugins = logic.has_plugin_class_without_id() || included.any(|it| !files.has_any_in(it));

    let mut projects: Vec<_> =
        builds.par_iter().flat_map(|build| Reader::new(files, &logic, build).read_all()).collect();
    for project in &mut projects {
        if publishers.iter().any(|(folder, _)| *folder == project.folder) {
            project.role = Role::BuildLogic;
        } else if project.role == Role::BuildLogic {
            project.role = Role::Library;
        }
    }
    join_composites(&builds, &mut projects, files);
    projects
}

/// The folder of each project that holds build logic, with the ids and classes of its plugins.
fn find_build_logic<'a>(
    files: &Files<'a>,
    logic: &'a Logic<'a>,
    builds: &[Build<'a>],
) -> Vec<(String, Vec<(String, String)>)> {
    let candidates = builds.par_iter().flat_map(|build| build.settings.projects.par_iter().map(move |it| (build, it)));
    let publishers = candidates.filter_map(|(build, (project, descriptor))| {
        let script = descriptor.script(files)?;
        let is_build_src = path::file_name(build.folder) == "buildSrc";
        if !is_build_src && !logic.script(&script)?.may_publish_plugins {
            return None;
        }
        let mut evaluator = Evaluator::new(logic, build.memory(logic), declare(build, project));
        evaluator.run_file(&script);
        // A Gradle plugin that itself runs on Koin is a product.
        let imports = path::within(&files.sources, &descriptor.folder).iter().flat_map(|(_, source)| &source.imports);
        let is_logic = evaluator.project.role == Role::BuildLogic
            && !imports.into_iter().any(|it| it.parent == crate::name!("org.koin.dsl"));
        (is_build_src || is_logic).then(|| (descriptor.folder.clone(), evaluator.plugins.declared))
    });
    publishers.collect()
}

fn declare(build: &Build<'_>, project: &str) -> Declared {
    let descriptor = build.settings.projects.get(project).cloned().unwrap_or_default();
    let included_by = build.settings_file.clone().filter(|_| descriptor.is_certain);
    let (build, composite) = (build.folder.to_owned(), build.folder.to_owned());
    Declared {
        build,
        composite,
        path: project.to_owned(),
        folder: descriptor.folder,
        included_by,
        ..Declared::default()
    }
}

/// The folders of the projects and included builds that settings scripts name.
pub fn included_folders(files: &Files<'_>) -> Vec<String> {
    let parsed = Parsed::new(files);
    let logic = Logic::new(&parsed);
    let settings = builds::find(files, &logic, &mut Vec::new()).into_iter().map(|build| build.settings);
    settings.flat_map(|it| it.projects.into_values().map(|project| project.folder).chain(it.included_builds)).collect()
}

/// What a project hands down to those below it.
struct Inheritance<'a> {
    memory: Memory<'a>,
    blocks: Vec<(Trigger<'a>, Value<'a>)>,
    is_partial: bool,
}

struct Reader<'r, 'a> {
    files: &'r Files<'a>,
    logic: &'a Logic<'a>,
    build: &'r Build<'a>,
    children: FxHashMap<&'r str, Vec<&'r str>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    /// Projects deeper than this hang from their ancestor at this depth, which bounds the recursion.
    const MAX_DEPTH: usize = 16;

    fn new(files: &'r Files<'a>, logic: &'a Logic<'a>, build: &'r Build<'a>) -> Self {
        let projects = &build.settings.projects;
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for project in projects.keys().filter(|project| *project != ":") {
            let ancestors = project.match_indices(':').take(Self::MAX_DEPTH).map(|(at, _)| &project[..at]);
            let parent = ancestors.filter(|it| projects.contains_key(*it)).last().unwrap_or(":");
            children.entry(parent).or_default().push(project.as_str());
        }
        Self { files, logic, build, children }
    }

    fn read_all(&self) -> Vec<Declared> {
        self.read(":", &Inheritance { memory: self.build.memory(self.logic), blocks: Vec::new(), is_partial: false })
    }

    fn read(&self, project: &str, parent: &Inheritance<'a>) -> Vec<Declared> {
        let declared = declare(self.build, project);
        let mut memory = parent.memory.clone();
        builds::load_properties(&mut memory, self.files, &declared.folder);
        let mut evaluator = Evaluator::new(self.logic, memory, declared);
        evaluator.run_inherited(&parent.blocks);
        if parent.is_partial {
            evaluator.mark_unknown("A project above it configures projects whose paths are unknown.".to_owned());
        }
        if self.build.settings_file.is_none() {
            evaluator.project.unknowns.settings = true;
            evaluator.mark_unknown("The settings of its build were not found.".to_owned());
            // A script in the root is a whole build, so no project above it adds dependencies.
            evaluator.project.unknowns.dependencies = !evaluator.project.folder.is_empty();
        }
        match self.build.settings.projects.get(project).and_then(|it| it.script(self.files)) {
            Some(script) => {
                evaluator.project.note(format!("Its build script is {script}."));
                evaluator.run_file(&script);
                evaluator.project.build_file = Some(script);
            }
            None if parent.blocks.is_empty() => evaluator.mark_unknown("It has no build script.".to_owned()),
            None => {}
        }
        let blocks = parent.blocks.iter().copied().chain(evaluator.finish()).collect();
        let is_partial = parent.is_partial || evaluator.plugins.configures_unknown_projects;
        let inheritance = Inheritance { memory: evaluator.memory, blocks, is_partial };
        let children = self.children.get(project).map_or(&[][..], Vec::as_slice);
        let below: Vec<_> = children.par_iter().flat_map_iter(|child| self.read(child, &inheritance)).collect();
        std::iter::once(evaluator.project).chain(below).collect()
    }
}

/// Ties included builds to those that include them, and points their substituted libraries at projects.
fn join_composites(builds: &[Build<'_>], projects: &mut [Declared], files: &Files<'_>) {
    let mut includer = FxHashMap::default();
    let mut substitutes = FxHashMap::default();
    let folders: FxHashMap<_, _> =
        projects.iter().map(|it| ((it.build.as_str(), it.path.as_str()), &it.folder)).collect();
    for build in builds {
        includer.extend(build.settings.included_builds.iter().map(|included| (included.as_str(), build.folder)));
        for (module, included, project) in &build.settings.substitutions {
            let folder = folders.get(&(included.as_str(), project.as_str())).copied();
            let folder = folder.or((!files.has_any_in(included)).then_some(included));
            substitutes.extend(folder.map(|folder| ((build.folder.to_owned(), module.clone()), folder.clone())));
        }
    }
    for project in projects.iter_mut() {
        let chain = std::iter::successors(Some(project.build.as_str()), |build| includer.get(build).copied());
        project.composite = chain.take(builds.len()).last().unwrap_or_default().to_owned();
        for dependency in
            project.dependencies.iter_mut().filter(|it| it.usage != Usage::Platform && !substitutes.is_empty())
        {
            if let Notation::Library(coordinates) = &dependency.notation
                && let Some(folder) =
                    substitutes.get(&(project.build.clone(), super::declared::module(coordinates).to_owned()))
            {
                dependency.notation = Notation::Folder(folder.clone());
            }
        }
    }
}
