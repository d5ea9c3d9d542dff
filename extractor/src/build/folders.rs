//! Which folders hold the sources of which source set.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::declared::{Declared, Role};
use super::files::{Files, is_output};
use super::path;
use super::test_names::is_test_set;

const MANIFEST: &str = "AndroidManifest.xml";

/// A source set that has files.
#[derive(Default)]
pub struct FoundSet {
    pub folders: BTreeSet<String>,
    pub manifest: Option<String>,
    /// The projects and names of other source sets that list its folder as theirs.
    pub borrowers: Vec<(usize, String)>,
}

pub struct Found {
    /// For each project, by name.
    pub sets: Vec<BTreeMap<String, FoundSet>>,
    /// Folders whose sources no application runs, though a source set's folder may be around them.
    pub excluded: BTreeSet<String>,
}

/// Adds a project for loose sources to `projects` if there are any.
pub fn find(projects: &mut Vec<Declared>, files: &Files<'_>) -> Found {
    let mut folders: Vec<_> = files.sources.iter().map(|(file, _)| (path::parent(file), false)).collect();
    folders.extend(files.named(MANIFEST).map(|(folder, _)| (folder, true)));
    folders.dedup();
    let is_owned: rustc_hash::FxHashSet<_> = projects.iter().map(|it| it.folder.as_str()).collect();
    let is_loose = |&(folder, is_manifest): &(&str, bool)| {
        !is_manifest && !is_output(folder) && !path::ancestors(folder).any(|it| is_owned.contains(it))
    };
    if projects.is_empty() || !is_owned.contains("") && folders.iter().any(is_loose) {
        let mut loose = Declared { path: ":".to_owned(), role: Role::Loose, ..Declared::default() };
        (loose.unknowns.structure, loose.unknowns.dependencies) = (true, true);
        loose.note("No build file accounts for these sources.".to_owned());
        projects.insert(0, loose);
    }
    let mut finder = Finder::new(projects);
    for (folder, is_manifest) in folders {
        finder.visit(folder, is_manifest);
    }
    finder.finish(files)
}

struct Finder<'p> {
    projects: &'p [Declared],
    owners: FxHashMap<&'p str, usize>,
    /// The source sets that name a folder with `srcDir`.
    claims: FxHashMap<&'p str, Vec<(usize, &'p str)>>,
    /// For each project, whether it has sources outside every source set.
    has_strays: Vec<bool>,
    found: Found,
}

impl<'p> Finder<'p> {
    fn new(projects: &'p [Declared]) -> Self {
        let mut claims = FxHashMap::<_, Vec<_>>::default();
        for (index, project) in projects.iter().enumerate().filter(|(_, it)| it.role != Role::BuildLogic) {
            for (name, set) in &project.sets {
                let folders =
                    set.folders.iter().filter(|it| path::below(&path::join(&project.folder, "build"), it).is_none());
                folders.for_each(|folder| claims.entry(folder.as_str()).or_default().push((index, name.as_str())));
            }
        }
        let owners = projects.iter().enumerate().map(|(index, project)| (project.folder.as_str(), index)).collect();
        let found = Found { sets: projects.iter().map(|_| BTreeMap::new()).collect(), excluded: BTreeSet::new() };
        Self { projects, owners, claims, has_strays: vec![false; projects.len()], found }
    }

    fn set(&mut self, project: usize, name: &str) -> &mut FoundSet {
        let sets = &mut self.found.sets[project];
        if !sets.contains_key(name) {
            sets.insert(name.to_owned(), FoundSet::default());
        }
        sets.get_mut(name).expect("it was just inserted")
    }

    fn exclude(&mut self, folder: &str) {
        if !self.found.excluded.contains(folder) {
            self.found.excluded.insert(folder.to_owned());
        }
    }

    fn visit(&mut self, folder: &str, is_manifest: bool) {
        let owner = path::ancestors(folder).find_map(|it| self.owners.get(it).copied());
        let conventional =
            owner.and_then(|owner| Some((owner, conventional_set(&self.projects[owner], folder, is_manifest)?)));
        let claim = path::ancestors(folder)
            .take_while(|_| !self.claims.is_empty())
            .find_map(|it| self.claims.get_key_value(it));
        let claim = claim.map(|(folder, claimants)| (*folder, claimants.clone()));
        match (conventional, claim) {
            _ if is_output(folder) || owner.is_some_and(|it| self.projects[it].role == Role::BuildLogic) => {
                self.exclude(folder)
            }
            (Some((owner, (name, root))), _) if is_manifest => {
                if root == folder && !self.is_test(owner, name) {
                    self.set(owner, name).manifest = Some(path::join(folder, MANIFEST));
                }
            }
            _ if is_manifest => {}
            (Some((owner, (name, root))), claim)
                if claim.as_ref().is_none_or(|(claimed, _)| claimed.len() >= root.len()) =>
            {
                let claimants = claim.map(|(_, claimants)| claimants).unwrap_or_default();
                self.add_conventional(owner, name, root, folder, &claimants);
            }
            (Some((owner, (name, root))), _) if self.is_test(owner, name) => self.exclude(root),
            (_, Some((claimed, claimants))) => self.add_claimed(claimed, &claimants),
            _ => self.add_stray(owner, folder),
        }
    }

    /// A flavor may well be called `test…`; the build then declares it.
    fn is_test(&self, project: usize, name: &str) -> bool {
        is_test_set(name) && !self.projects[project].variants.explains(name)
    }

    fn add_conventional(&mut self, owner: usize, name: &str, root: &str, folder: &str, claimants: &[(usize, &str)]) {
        let content = path::below(root, folder).and_then(|rest| rest.split('/').next()).unwrap_or_default();
        if matches!(content, "resources" | "res" | "assets" | "composeResources") {
            return self.exclude(&path::join(root, content));
        }
        let borrowers =
            claimants.iter().filter(|&&(project, set)| (project, set) != (owner, name) && !self.is_test(project, set));
        let borrowers: Vec<_> = borrowers.map(|&(project, set)| (project, set.to_owned())).collect();
        let is_for_tests = !claimants.is_empty() && claimants.iter().all(|&(project, set)| self.is_test(project, set));
        let is_standard = name.ends_with("Main") || self.projects[owner].variants.explains(name);
        if borrowers.is_empty() && (self.is_test(owner, name) || is_for_tests && !is_standard) {
            return self.exclude(root);
        }
        let set = self.set(owner, name);
        if !set.folders.contains(root) {
            set.folders.insert(root.to_owned());
        }
        for borrower in borrowers {
            if !set.borrowers.contains(&borrower) {
                set.borrowers.push(borrower);
            }
        }
    }

    fn add_claimed(&mut self, folder: &str, claimants: &[(usize, &str)]) {
        let mut claimants: Vec<_> = claimants.iter().filter(|&&(project, set)| !self.is_test(project, set)).collect();
        claimants.dedup();
        match claimants[..] {
            [] => self.exclude(folder),
            [&(project, name)] => drop(self.set(project, name).folders.insert(folder.to_owned())),
            // A file has one source set, so a folder that several share becomes one of its own.
            [&(first, _), ..] => {
                let set = self.set(first, folder);
                set.folders.insert(folder.to_owned());
                set.borrowers = claimants.iter().map(|&&(project, name)| (project, name.to_owned())).collect();
            }
        }
    }

    fn add_stray(&mut self, owner: Option<usize>, folder: &str) {
        let Some(owner) = owner else { return };
        let project = &self.projects[owner];
        let top = path::below(&project.folder, folder).and_then(|rest| rest.split('/').next()).unwrap_or_default();
        if project.role != Role::Loose && (top == "build" || is_test_set(top)) {
            self.exclude(&path::join(&project.folder, top));
        } else {
            self.has_strays[owner] = true;
        }
    }

    fn finish(mut self, files: &Files<'_>) -> Found {
        let parents: rustc_hash::FxHashSet<_> =
            self.projects.iter().flat_map(|it| path::ancestors(&it.folder).skip(1)).collect();
        for (index, project) in self.projects.iter().enumerate() {
            let is_bare = self.found.sets[index].values().all(|set| set.folders.is_empty())
                && !parents.contains(project.folder.as_str());
            if project.role == Role::Loose && (self.has_strays[index] || is_bare) || self.has_strays[index] && is_bare {
                let is_shared = self.found.sets[index].contains_key("commonMain")
                    || project.kind == super::declared::Kind::Multiplatform;
                self.set(index, if is_shared { "commonMain" } else { "main" }).folders.insert(project.folder.clone());
            } else {
                self.exclude(&project.folder);
            }
            for (name, set) in &project.sets {
                let replaced = set.replaced_folders.iter().filter(|it| !self.claims.contains_key(it.as_str()));
                self.found.excluded.extend(replaced.cloned());
                if let Some(file) = set.manifest.as_ref().filter(|it| files.text(it).is_some() && !is_test_set(name)) {
                    self.set(index, name).manifest = Some(file.clone());
                }
            }
        }
        self.found
    }
}

/// The name and root of the source set that a folder is in by the convention `src/<name>/kotlin`.
fn conventional_set<'f>(project: &Declared, folder: &'f str, is_manifest: bool) -> Option<(&'f str, &'f str)> {
    let relative = path::below(&project.folder, folder)?;
    let is_plain = |name: &str| {
        matches!(name, "main" | "test" | "androidTest") || name.ends_with("Main") || name.ends_with("Test")
    };
    let rest = match relative.strip_prefix("src/") {
        Some(rest) => rest,
        None if project.role != Role::Loose => return None,
        None => match relative.split_once("/src/") {
            Some((_, rest)) => rest,
            // The root may be a `src` folder itself.
            None => {
                Some(relative).filter(|it| it.split('/').nth(1).is_some_and(|it| matches!(it, "kotlin" | "java")))?
            }
        },
    };
    let mut parts = rest.split('/');
    let (name, content) = (parts.next()?, parts.next());
    let is_set =
        is_manifest || matches!(content, Some("kotlin" | "java")) || is_plain(name) || project.variants.explains(name);
    is_set.then(|| (name, &folder[..folder.len() - rest.len() + name.len()]))
}
