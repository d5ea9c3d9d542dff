//! Test source sets, for generating code. No check reads them.
//!
//! A project's tests become a project of their own, since Kotlin compiles them as a module of their own.

use std::collections::BTreeMap;

use super::declared::camel_case;
use super::test_names::is_test_set;
use super::{Compilation, Layout, Origin, Project, ProjectId, SourceSet, SourceSetId, path};
use crate::syntax::SourceFile;
use crate::{MODULE_LIST, Name};

const FIXTURES: &str = "testFixtures";
const SHARED: &str = "commonTest";
/// The test source sets of a multiplatform project's Android target, and whether they have the shared tests.
const ANDROID_TESTS: [(&str, bool); 4] = [
    ("androidUnitTest", true),
    ("androidHostTest", true),
    ("androidInstrumentedTest", false),
    ("androidDeviceTest", false),
];

type Sets<'a> = BTreeMap<&'a str, SourceSetId>;

impl Project {
    /// Ends the name of the project that stands for another's tests. It has the other's folder.
    pub const TESTS_SUFFIX: &str = " [tests]";
}

impl Layout {
    /// Adds the tests of each project in which a test may need generated code.
    pub(crate) fn add_tests(&mut self, sources: &[(&str, &SourceFile)]) {
        let mut found = BTreeMap::<_, (Vec<_>, bool)>::new();
        for (file, source) in sources.iter().filter(|(file, _)| self.source_set_of(file).is_none()) {
            if let Some((project, name)) = self.test_set_of(file) {
                let (names, has_wanted) = found.entry(project).or_default();
                names.push(name);
                *has_wanted = *has_wanted || may_need_generation(source);
            }
        }
        for (project, (mut names, _)) in found.into_iter().filter(|(_, (_, is_wanted))| *is_wanted) {
            names.dedup();
            self.add_tests_of(project, &names);
        }
    }

    fn test_set_of<'a>(&self, file: &'a str) -> Option<(ProjectId, &'a str)> {
        let owner =
            |folder: &str| self.projects.iter().position(|it| it.origin == Origin::Sources && it.folder == folder);
        let (project, folder) = path::ancestors(file).find_map(|folder| Some((owner(folder)?, folder)))?;
        let (name, _) = path::below(folder, file)?.strip_prefix("src/")?.split_once('/')?;
        is_test_set(name).then_some((ProjectId(project as u32), name))
    }

    fn add_tests_of(&mut self, tested: ProjectId, names: &[&str]) {
        let (id, original) = (ProjectId(self.projects.len() as u32), &self.projects[tested.0 as usize]);
        let mut sets = Sets::new();
        for &name in names {
            let (set, folder) =
                (SourceSetId(self.source_sets.len() as u32), path::join(&original.folder, &format!("src/{name}")));
            self.folders.insert(folder.clone(), Some(set));
            self.source_sets.push(SourceSet {
                project: id,
                name: Name::new(name),
                folders: vec![folder],
                manifest: None,
            });
            sets.insert(name, set);
        }
        let used: Vec<_> = self.test_dependencies.iter().filter(|it| it.0 == tested).map(|it| it.1).collect();
        let seen = used.iter().chain([&tested]).flat_map(|it| &self.projects[it.0 as usize].sees);
        let mut sees: Vec<_> = seen.copied().chain([id]).collect();
        sees.sort_unstable();
        sees.dedup();
        let mut koin = original.koin.clone();
        // A second `defaultModule` would hide that of the main sources.
        koin.options.insert(0, ("KOIN_DEFAULT_MODULE".to_owned(), "false".to_owned()));
        let (name, folder) =
            (Name::new(&format!("{}{}", original.name, Project::TESTS_SUFFIX)), original.folder.clone());
        self.projects.push(Project {
            name,
            origin: Origin::Sources,
            folder,
            sees,
            koin,
            supports_tests: true,
            ..Project::compiled()
        });
        self.plan_tests(id, tested, &used, &sets);
    }

    fn plan_tests(&mut self, project: ProjectId, tested: ProjectId, used: &[ProjectId], sets: &Sets) {
        let mut added = Vec::new();
        for main in self.compilations.iter().filter(|it| it.project == tested) {
            let matching = |&other: &ProjectId| {
                let candidates = self.compilations.iter().rev().filter(|it| it.project == other);
                candidates.max_by_key(|it| (it.platform == main.platform, it.variant == main.variant))
            };
            let below = [main].into_iter().chain(used.iter().filter_map(matching)).flat_map(|it| &it.source_sets);
            for names in main.set_names.iter().flat_map(|chain| test_chains(chain, sets)) {
                let own: Vec<_> = names.iter().filter_map(|name| sets.get(name.as_str())).collect();
                if own.is_empty() || added.iter().any(|it: &Compilation| it.set_names[0] == names) {
                    continue;
                }
                let mut source_sets = Vec::new();
                for &set in own.into_iter().chain(below.clone()) {
                    source_sets.extend((!source_sets.contains(&set)).then_some(set));
                }
                let (variant, platform, set_names) = (names[0].clone(), main.platform, vec![names]);
                added.push(Compilation {
                    variant_parts: Vec::new(),
                    project,
                    variant,
                    platform,
                    source_sets,
                    set_names,
                    is_runnable: false,
                    is_exported: false,
                });
            }
        }
        self.compilations.extend(added);
    }
}

/// For the source sets of a target or variant, the most specific first, those of each of its kinds of tests.
fn test_chains(main: &[String], sets: &Sets) -> Vec<Vec<String>> {
    if main.iter().any(|name| name == "androidMain") {
        let has_own = ANDROID_TESTS.iter().any(|&(name, is_shared)| is_shared && sets.contains_key(name));
        let kinds =
            ANDROID_TESTS.into_iter().filter(|it| sets.contains_key(it.0) || !has_own && *it == ANDROID_TESTS[0]);
        let names = |(name, is_shared): (&str, bool)| {
            [name].into_iter().chain(is_shared.then_some(SHARED)).map(str::to_owned).collect()
        };
        return kinds.map(names).collect();
    }
    if main.iter().any(|name| name == "commonMain") {
        return vec![main.iter().filter_map(|name| Some(name.strip_suffix("Main")?.to_owned() + "Test")).collect()];
    }
    let standard = [FIXTURES, "androidTest", "test"];
    let custom = sets.keys().copied().filter(|name| !standard.iter().any(|kind| name.starts_with(kind)));
    let chain = |kind: &str| {
        let names = main.iter().map(|name| if name == "main" { kind.to_owned() } else { camel_case([kind, name]) });
        names.chain((kind != FIXTURES && sets.contains_key(FIXTURES)).then(|| FIXTURES.to_owned())).collect()
    };
    standard.into_iter().chain(custom).map(chain).collect()
}

/// It imports Koin's annotations or the plugin's DSL, or has a typed start that was rewritten.
fn may_need_generation(source: &SourceFile) -> bool {
    let packages = ["org.koin.core.annotation", "org.koin.android.annotation", "org.koin.plugin.module.dsl"];
    let is_opt_in = |name: Name| name.as_str().ends_with("Api") || name.as_str().ends_with("API");
    let mut koin_imports = source.imports.iter().filter(|it| it.parent.as_str().starts_with("org.koin.")).peekable();
    let lists_modules =
        || source.outlines().iter().any(|it| source.words(it.span).any(|it| it.starts_with(MODULE_LIST)));
    koin_imports.peek().is_some()
        && (koin_imports.any(|it| packages.contains(&it.parent.as_str()) && !it.name.is_some_and(is_opt_in))
            || lists_modules())
}
