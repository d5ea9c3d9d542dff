//! The dependencies between projects, resolved from their declarations.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::declared::{Declared, Dependency, Notation, Role, Usage, module, squash};
use super::files::Files;
use super::path;
use super::test_names::{is_test_project, is_test_set};

pub struct Edge {
    /// The source set of the dependent project whose code gets it.
    pub set: String,
    pub usage: Usage,
    pub to: usize,
    /// The projects that are left out below this edge.
    pub excluded: Vec<usize>,
    pub is_optional: bool,
}

pub struct Graph {
    /// For each project, its production dependencies.
    pub edges: Vec<Vec<Edge>>,
    pub absent: Vec<Vec<String>>,
    /// For each project, those that it replaces with others wherever they come from.
    pub substitutes: Vec<FxHashMap<usize, usize>>,
    /// For each project, the others whose tests use it.
    pub tested_with: Vec<Vec<usize>>,
}

struct Names<'p> {
    by_path: FxHashMap<(&'p str, &'p str), usize>,
    by_accessor: FxHashMap<(&'p str, String), usize>,
    by_folder: FxHashMap<&'p str, usize>,
    /// By composite and artifact name.
    by_artifact: FxHashMap<(&'p str, &'p str), Vec<usize>>,
    /// Where the root lies in a build whose settings are above it, and so not read: `:feature`.
    root_path: String,
}

impl<'p> Names<'p> {
    fn new(projects: &'p [Declared]) -> Self {
        let indexed = || projects.iter().enumerate().filter(|(_, project)| project.role != Role::Loose);
        let mut by_artifact = FxHashMap::<_, Vec<_>>::default();
        for (index, project) in indexed() {
            by_artifact.entry((project.composite.as_str(), project.artifact())).or_default().push(index);
        }
        let paths = indexed().flat_map(|(index, it)| {
            let others = it.other_names.iter().map(|(build, path)| (build, path));
            others.chain([(&it.build, &it.path)]).map(move |(build, path)| ((build.as_str(), path.as_str()), index))
        });
        let names = Self {
            by_path: paths.clone().collect(),
            by_accessor: paths.map(|((build, path), index)| ((build, squash(path)), index)).collect(),
            by_folder: indexed().map(|(index, it)| (it.folder.as_str(), index)).collect(),
            by_artifact,
            root_path: String::new(),
        };
        Self { root_path: names.guess_root_path(projects), ..names }
    }

    fn exact(&self, from: &Declared, path: &str) -> Option<usize> {
        let build = from.build.as_str();
        self.by_path.get(&(build, path)).or_else(|| self.by_accessor.get(&(build, squash(path)))).copied()
    }

    fn project(&self, from: &Declared, path: &str) -> Option<usize> {
        if self.root_path.is_empty() || !from.unknowns.settings {
            return self.exact(from, path);
        }
        let path = squash(path);
        let below = path.strip_prefix(&self.root_path)?;
        self.exact(from, if below.is_empty() { ":" } else { below })
    }

    /// The one path for the root that explains the most dependencies and makes no project depend on itself.
    fn guess_root_path(&self, projects: &[Declared]) -> String {
        let mut votes = BTreeMap::<String, Option<usize>>::new();
        for (index, project) in projects.iter().enumerate().filter(|(_, it)| it.unknowns.settings) {
            for dependency in &project.dependencies {
                let Notation::Project(path) = &dependency.notation else { continue };
                for (root, below) in path.match_indices(':').map(|(at, _)| path.split_at(at)) {
                    if let Some(to) = self.exact(project, below) {
                        let count = votes.entry(squash(root)).or_insert(Some(0));
                        *count = count.filter(|_| to != index).map(|count| count + 1);
                    }
                }
            }
        }
        let possible = votes.into_iter().rev().filter(|(_, count)| count.is_some());
        possible.max_by_key(|(_, count)| *count).map(|(root, _)| root).unwrap_or_default()
    }

    fn substitutes(&self, project: &Declared) -> FxHashMap<usize, usize> {
        let pairs =
            project.substitutions.iter().map(|(old, new)| self.project(project, old).zip(self.project(project, new)));
        pairs.flatten().collect()
    }

    /// The project of an included build that makes this library.
    fn maker(&self, from: &Declared, coordinates: &str, projects: &[Declared]) -> Option<usize> {
        let (group, artifact) = module(coordinates).split_once(':')?;
        let candidates = self.by_artifact.get(&(from.composite.as_str(), artifact))?;
        candidates.iter().copied().find(|&it| projects[it].build != from.build && projects[it].group == group)
    }
}

impl Edge {
    fn declared(from: &Declared, dependency: &Dependency, to: usize, projects: &[Declared]) -> Self {
        let exclusions = dependency.exclusions.iter().chain(&from.exclusions);
        let excluded = exclusions.flat_map(|it| (0..projects.len()).filter(|&project| it.matches(&projects[project])));
        let Dependency { set, usage, is_optional, .. } = dependency;
        Self { set: set.clone(), usage: *usage, to, excluded: excluded.collect(), is_optional: *is_optional }
    }
}

impl Graph {
    pub fn resolve(projects: &[Declared], files: &Files<'_>) -> Self {
        let names = Names::new(projects);
        let submodules = files.absent_submodules();
        let is_absent: Vec<_> = projects.iter().map(|it| !files.has_any_in(&it.folder)).collect();
        let substitutes = projects.iter().map(|project| names.substitutes(project)).collect();
        let tested_with = vec![Vec::new(); projects.len()];
        let mut graph = Self { edges: Vec::new(), absent: Vec::new(), substitutes, tested_with };
        for (index, project) in projects.iter().enumerate() {
            let (mut edges, mut absent) = (Vec::new(), Vec::new());
            for dependency in
                project.dependencies.iter().filter(|it| !matches!(it.usage, Usage::Processor | Usage::Platform))
            {
                let (to, name) = match &dependency.notation {
                    Notation::Project(path) => {
                        // The `path` at an accessor's end is a project's name or else its property.
                        let unwrapped = || names.project(project, path.strip_suffix(":path")?);
                        (names.project(project, path).or_else(unwrapped), Some(path))
                    }
                    Notation::Folder(folder) => (names.by_folder.get(folder.as_str()).copied(), Some(folder)),
                    Notation::Library(coordinates) => (names.maker(project, coordinates, projects), None),
                    Notation::Alias(_) => continue,
                };
                let is_for_tests = is_test_set(&dependency.set) && !project.variants.explains(&dependency.set);
                match to.filter(|&to| !is_absent[to]) {
                    Some(to) if to == index => {}
                    Some(to) if is_for_tests => graph.tested_with[to].push(index),
                    Some(to) if project.exclusions.iter().any(|it| it.matches(&projects[to])) => {}
                    Some(to) => edges.push(Edge::declared(project, dependency, to, projects)),
                    None if is_for_tests => {}
                    None => absent.extend(name.cloned()),
                }
            }
            let folders = project.sets.iter().filter(|(name, _)| !is_test_set(name)).flat_map(|(_, set)| &set.folders);
            let is_lost = |folder: &&String| {
                folder.starts_with("..") || submodules.iter().any(|it| path::below(it, folder).is_some())
            };
            absent.extend(folders.filter(is_lost).cloned());
            absent.sort();
            absent.dedup();
            graph.edges.push(edges);
            graph.absent.push(absent);
        }
        graph
    }

    /// A project and those on its run-time class path, the nearest first. One is left out only if every way to it
    /// excludes it.
    pub fn runs_with<'e>(
        &self,
        project: usize,
        direct: impl Iterator<Item = &'e Edge>,
        edges_of: impl Fn(usize) -> &'e [&'e Edge],
    ) -> Vec<usize> {
        // For each project that is reached, what all the ways to it exclude.
        let mut excluded_below: Vec<Option<Vec<usize>>> = vec![None; self.edges.len()];
        excluded_below[project] = Some(Vec::new());
        let (mut reached, mut queue) = (vec![project], direct.map(|edge| (project, edge)).collect::<VecDeque<_>>());
        while let Some((from, edge)) = queue.pop_front() {
            let to = self.substitutes[project].get(&edge.to).copied().unwrap_or(edge.to);
            let inherited = excluded_below[from].as_deref().unwrap_or_default();
            if inherited.contains(&to) {
                continue;
            }
            let mut excluded = [inherited, &edge.excluded].concat();
            match &excluded_below[to] {
                None => reached.push(to),
                Some(known) if known.iter().all(|it| excluded.contains(it)) => continue,
                Some(known) => excluded.retain(|it| known.contains(it)),
            }
            excluded.sort_unstable();
            excluded.dedup();
            excluded_below[to] = Some(excluded);
            queue.extend(edges_of(to).iter().filter(|edge| !edge.is_optional).map(|&edge| (to, edge)));
        }
        reached
    }

    /// The projects on a project's compile class path in any variant, itself included, in order.
    pub fn seen_by(&self, project: usize) -> Vec<usize> {
        let mut is_seen = vec![false; self.edges.len()];
        is_seen[project] = true;
        let mut seen = vec![project];
        let mut next = 0;
        while let Some(&current) = seen.get(next) {
            next += 1;
            for edge in &self.edges[current] {
                let is_visible = edge.usage == Usage::Api && !edge.is_optional
                    || current == project && edge.usage != Usage::RuntimeOnly;
                if is_visible && !std::mem::replace(&mut is_seen[edge.to], true) {
                    seen.push(edge.to);
                }
            }
        }
        seen.sort_unstable();
        seen
    }

    /// For each project, whether it exists to help tests. One that has a `main` is a program, whatever its name.
    pub fn test_support(
        &self,
        projects: &[Declared],
        has_sources: impl Fn(usize) -> bool,
        has_main: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let is_candidate = |(index, project): (usize, &Declared)| match project.role {
            Role::Tests => true,
            // A library whose only user is a project of tests is what they test.
            Role::Library if !has_main(index) => {
                is_test_project(&project.path) || self.tested_with[index].iter().any(|&user| has_sources(user))
            }
            _ => false,
        };
        let mut supports: Vec<_> = projects.iter().enumerate().map(is_candidate).collect();
        let mut production: Vec<_> = (0..projects.len()).filter(|&index| !supports[index]).collect();
        while let Some(project) = production.pop() {
            for edge in &self.edges[project] {
                if projects[edge.to].role != Role::Tests && std::mem::take(&mut supports[edge.to]) {
                    production.push(edge.to);
                }
            }
        }
        supports
    }
}
