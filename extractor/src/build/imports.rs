//! Infers dependencies from imports, for projects whose build files may not have told all.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::{Declared, Role, Usage};
use super::graph::{Edge, Graph};
use super::{SourceSet, SourceSetId};
use crate::Name;
use crate::syntax::SourceFile;

/// A project that declares a class in one of these packages stands in for a library, and is not what importers mean.
const PLATFORM_PACKAGES: &str =
    "android androidx dalvik java javax kotlin kotlinx org.json org.w3c org.xml org.xmlpull platform";

fn is_of_platform(package: Name) -> bool {
    let mut rests = PLATFORM_PACKAGES.split(' ').filter_map(|root| package.as_str().strip_prefix(root));
    rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A composite build, a package, and a declaration in it or `None` for the package as a whole.
type Key = (Name, Name, Option<Name>);

/// A source set that imports what just one other project of its build declares depends on that project.
pub fn infer(projects: &mut [Declared], graph: &mut Graph, sets: &[SourceSet], sources: &[(SourceSetId, &SourceFile)]) {
    let project_of = |set: SourceSetId| sets[set.0 as usize].project.0 as usize;
    let is_open = |it: &Declared| it.unknowns.structure || it.unknowns.dependencies || it.unknowns.followed_logic;
    let composites: Vec<_> = projects.iter().map(|it| Name::new(&it.composite)).collect();
    let mut files = vec![Vec::new(); projects.len()];
    // The value is `None` where several projects declare it: they are alternatives.
    let mut declarers =
        FxHashMap::<Key, Option<usize>>::with_capacity_and_hasher(3 * sources.len(), Default::default());
    for &(set, source) in sources {
        let project = project_of(set);
        files[project].push((set, source));
        for name in source.outlines().iter().map(|outline| Some(outline.name)).chain([None]) {
            let declarer = declarers.entry((composites[project], source.package, name)).or_insert(Some(project));
            *declarer = declarer.filter(|&known| known == project);
        }
    }
    let infer_for = |project: usize| {
        let mut seen = None;
        let mut found = Vec::new();
        let mut known = FxHashSet::default();
        for (set, import) in
            files[project].iter().flat_map(|(set, source)| source.imports.iter().map(move |it| (*set, it)))
        {
            if let Some(&Some(to)) = declarers.get(&(composites[project], import.parent, import.name))
                && seen.get_or_insert_with(|| graph.seen_by(project)).binary_search(&to).is_err()
                && projects[to].role == Role::Library
                && !is_of_platform(import.parent)
                && known.insert((set, to))
            {
                found.push((project, set, to, import.parent));
            }
        }
        found
    };
    let found: Vec<_> =
        (0..projects.len()).into_par_iter().filter(|&it| is_open(&projects[it])).flat_map_iter(infer_for).collect();
    for (project, set, to, package) in found {
        // Gradle allows no cycle, so the import must mean a library's class of the same name.
        if graph.edges[to].iter().any(|edge| edge.to == project) {
            continue;
        }
        let set = sets[set.0 as usize].name;
        let sentence = format!("{set} depends on {}, since it imports from {package}.", projects[to].path);
        projects[project].note(sentence);
        graph.edges[project].push(Edge {
            set: set.to_string(),
            usage: Usage::Api,
            to,
            excluded: Vec::new(),
            is_optional: false,
        });
    }
}
