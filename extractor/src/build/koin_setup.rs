//! Which Koin a project uses, and what processes its annotations.

use rustc_hash::FxHashMap;

use super::declared::{Declared, Notation, Usage, module};
use super::folders::is_test_set;
use super::{KoinSetup, Processor, Version};

const GROUPS: [&str; 3] = ["io.insert-koin:", "org.koin:", "io.kotzilla:"];

/// Whether these are the coordinates of a library of Koin or Kotzilla.
pub fn is_relevant(coordinates: &str) -> bool {
    GROUPS.iter().any(|group| coordinates.starts_with(group))
}

impl Version {
    /// Reads `4.1`, `4.1.0-RC1` and `[4.1.0, 5[`.
    fn parse(text: &str) -> Option<Self> {
        let mut numbers =
            text.trim_start_matches('[').split(['.', '-', ',', '@', '!', ']']).map_while(|it| it.parse().ok());
        Some(Self(numbers.next()?, numbers.next()?, numbers.next().unwrap_or(0)))
    }
}

/// What a project's own build files say.
#[derive(Default)]
struct Own {
    core: Option<Version>,
    annotations: Option<Version>,
    uses_ksp: bool,
    artifacts: Vec<String>,
}

fn own(project: &Declared) -> Own {
    let mut own = Own::default();
    for dependency in &project.dependencies {
        let is_processor = dependency.usage == Usage::Processor;
        let coordinates = match &dependency.notation {
            Notation::Library(coordinates) if is_relevant(coordinates) => coordinates,
            Notation::Alias(alias) if is_processor && alias.contains("koin") => "io.insert-koin:koin-ksp-compiler",
            _ => continue,
        };
        let module = module(coordinates);
        let version =
            coordinates.get(module.len() + 1..).and_then(Version::parse).filter(|_| module.contains(":koin-"));
        // The annotations had versions of their own, up to 2.x, before they moved into Koin.
        let is_separate = ["annotations", "ksp", "jsr330"].iter().any(|part| module.contains(part));
        if is_separate && version < Some(Version(3, 0, 0)) {
            own.annotations = own.annotations.max(version);
        } else {
            own.core = own.core.max(version);
        }
        if !is_test_set(&dependency.set) {
            own.uses_ksp |= is_processor && module.ends_with("koin-ksp-compiler");
            own.artifacts.extend((!is_processor && dependency.usage != Usage::Platform).then(|| module.to_owned()));
        }
    }
    own
}

/// `sees` lists, for each project, those on its compile class path.
pub fn read(projects: &[Declared], sees: &[Vec<usize>]) -> Vec<KoinSetup> {
    let own: Vec<_> = projects.iter().map(own).collect();
    let mut of_build = FxHashMap::<&str, (Option<Version>, Option<Version>)>::default();
    for (project, own) in projects.iter().zip(&own) {
        let (core, annotations) = of_build.entry(&project.composite).or_default();
        (*core, *annotations) = (own.core.max(*core), own.annotations.max(*annotations));
    }
    let setup = |(index, project): (usize, &Declared)| {
        let seen = || sees[index].iter().map(|&it| &own[it]);
        let (core, annotations) = of_build[project.composite.as_str()];
        let mut artifacts: Vec<&String> = Vec::new();
        for artifact in seen().flat_map(|it| &it.artifacts) {
            if let Err(at) = artifacts.binary_search(&artifact) {
                artifacts.insert(at, artifact);
            }
        }
        let processor = match &project.koin_plugin {
            Some(version) => Some(Processor::CompilerPlugin(Version::parse(version))),
            None => own[index].uses_ksp.then(|| Processor::Ksp(own[index].annotations.or(annotations))),
        };
        KoinSetup {
            // Gradle settles a conflict for the highest version.
            version: seen().map(|it| it.core).max().flatten().or(core),
            processor,
            options: project.koin_options.clone(),
            artifacts: artifacts.into_iter().cloned().collect(),
            artifacts_complete: sees[index].iter().all(|&it| !projects[it].gaps.dependencies),
        }
    };
    projects.iter().enumerate().map(setup).collect()
}
