//! Which Koin a project uses, and what processes its annotations.

use rustc_hash::FxHashMap;

use super::declared::{Declared, Dependency, Notation, Usage, module};
use super::test_names::is_test_set;
use super::{KoinSetup, Processor, Version};

const GROUPS: [&str; 3] = ["io.insert-koin:", "org.koin:", "io.kotzilla:"];

/// Whether these are the coordinates of a library of Koin or Kotzilla.
pub fn is_relevant(coordinates: &str) -> bool {
    GROUPS.iter().any(|group| coordinates.starts_with(group))
}

/// The last release of each minor version of Koin, which is what a dynamic version resolves to.
const RELEASES: [Version; 9] = [
    Version(3, 0, 2),
    Version(3, 1, 6),
    Version(3, 2, 2),
    Version(3, 3, 3),
    Version(3, 4, 3),
    Version(3, 5, 6),
    Version(4, 0, 4),
    Version(4, 1, 1),
    Version(4, 2, 2),
];

impl Version {
    /// Reads `4.1` and `4.1.0-RC1`. Of `4.1.+`, `[4.1, 5[` and `latest.release` it gives the upper bound.
    fn parse(text: &str) -> Option<Self> {
        let text = text.split('@').next()?.trim_end_matches('!');
        let text = text.rsplit("!!").next()?;
        let upper = text.rsplit(',').next()?.trim_matches(['[', ']', '(', ')', ' ']);
        let is_open = upper.ends_with('+') || upper.is_empty() && text.contains(',') || is_latest(upper);
        let mut numbers: Vec<u16> = upper.split(['.', '-', '+']).map_while(|it| it.parse().ok()).take(3).collect();
        if !is_open && numbers.len() < 2 && !text.contains(',') {
            return None;
        }
        numbers.resize(3, if is_open { u16::MAX } else { 0 });
        if !is_open && text.contains(',') && text.ends_with(['[', ')']) {
            let last = numbers.iter().rposition(|&number| number > 0)?;
            numbers[last] -= 1;
            numbers[last + 1..].fill(u16::MAX);
        }
        Some(Self(numbers[0], numbers[1], numbers[2]))
    }

    /// The newest release of Koin that an upper bound allows.
    fn released(self) -> Self {
        match self.2 {
            u16::MAX => RELEASES.into_iter().rfind(|release| *release <= self).unwrap_or(self),
            _ => self,
        }
    }

    /// For the tools that have versions of their own. An open bound is the newest, which is what no version means.
    fn if_bounded(self) -> Option<Self> {
        Some(Self(self.0, self.1, self.2.min(99))).filter(|_| self.1 != u16::MAX)
    }
}

fn is_latest(version: &str) -> bool {
    version.starts_with("latest.") || matches!(version, "LATEST" | "RELEASE")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeclaredVersion {
    pub version: Version,
    /// It holds even where a dependency asks for a higher one.
    pub is_forced: bool,
}

/// The Koin that a project's own build files put on its run-time class path.
pub fn declared_version(project: &Declared) -> Option<DeclaredVersion> {
    let own = own(project);
    let version = own.forced.or(own.runtime)?;
    Some(DeclaredVersion { version, is_forced: own.forced.is_some() })
}

/// What a project's own build files say.
#[derive(Default)]
struct Own {
    /// Of any configuration, which is a last resort.
    any: Option<Version>,
    /// Of production code.
    core: Option<Version>,
    runtime: Option<Version>,
    forced: Option<Version>,
    annotations: Option<Version>,
    uses_ksp: bool,
    artifacts: Vec<String>,
}

impl Own {
    fn add_version(&mut self, dependency: &Dependency, version: Option<Version>, is_forced: bool) {
        self.any = self.any.max(version);
        if is_test_set(&dependency.set) || dependency.usage == Usage::Processor {
            return;
        }
        self.core = self.core.max(version);
        // `koin-compose` had versions of its own, up to 1.x.
        if dependency.usage != Usage::CompileOnly && version >= Some(Version(2, 0, 0)) {
            self.runtime = self.runtime.max(version);
            self.forced = self.forced.or(version.filter(|_| is_forced));
        }
    }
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
        if is_separate && version.is_none_or(|it| it.0 < 3 || it.0 == u16::MAX) {
            own.annotations = own.annotations.max(version.and_then(Version::if_bounded));
        } else {
            own.add_version(dependency, version.map(Version::released), coordinates.ends_with("!!"));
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
        (*core, *annotations) = (own.any.max(*core), own.annotations.max(*annotations));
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
            Some(version) => Some(Processor::CompilerPlugin(Version::parse(version).and_then(Version::if_bounded))),
            None => own[index].uses_ksp.then(|| Processor::Ksp(own[index].annotations.or(annotations))),
        };
        KoinSetup {
            // Gradle settles a conflict for the highest version.
            version: own[index].forced.or(seen().map(|it| it.core).max().flatten()).or(core),
            processor,
            options: project.koin_options.clone(),
            artifacts: artifacts.into_iter().cloned().collect(),
            artifacts_complete: sees[index].iter().all(|&it| !projects[it].unknowns.dependencies),
        }
    };
    projects.iter().enumerate().map(setup).collect()
}
