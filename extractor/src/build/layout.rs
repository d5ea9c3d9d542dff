//! The projects, source sets and compilations of a repository.

pub use kotlin::index::{ProjectId, SourceSetId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::files::Files;
use super::koin_setup::DeclaredVersion;
use crate::Name;
use crate::syntax::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CompilationId(pub u32);

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub projects: Vec<Project>,
    pub source_sets: Vec<SourceSet>,
    /// Every production source set is in at least one.
    pub compilations: Vec<Compilation>,
    /// What was left out of every project, a sentence each.
    pub notes: Vec<String>,
    /// The build files that cannot be read whole, a sentence each.
    pub flaws: Vec<String>,
    /// The projects that pass a limit, a sentence each. No verdict may be given while there is one.
    pub refusals: Vec<String>,
    pub unread_projects: Vec<UnreadProject>,
    pub programs: Vec<Program>,
    /// For each of the repository's projects, the Koin that it declares for production code.
    pub(super) koin_versions: Vec<Option<DeclaredVersion>>,
    /// Each project whose tests depend on another, and that other.
    pub(super) test_dependencies: Vec<(ProjectId, ProjectId)>,
    /// The nearest of these above a file decides its source set.
    pub(super) folders: FxHashMap<String, Option<SourceSetId>>,
    /// The files that come from the class path.
    pub(crate) library_files: FxHashMap<String, Option<SourceSetId>>,
}

#[derive(Debug, PartialEq)]
pub struct Project {
    /// Unique in the repository: `:feature:cart`, after its build's folder if there are several builds.
    pub name: Name,
    pub origin: Origin,
    /// Relative to the root, with `/`; empty for the root.
    pub folder: String,
    /// The projects on its compile class path in any variant, itself included.
    pub sees: Vec<ProjectId>,
    pub koin: KoinSetup,
    /// It exists to help tests: only test configurations depend on it, or it is a test or benchmark project.
    pub supports_tests: bool,
    /// Projects that it depends on whose sources are absent, such as a submodule that is not checked out.
    pub absent_dependencies: Vec<String>,
    /// How each thing above was found out, a sentence each.
    pub evidence: Vec<String>,
}

/// A `main` function or an Android application, whether or not it starts Koin.
#[derive(Debug, PartialEq)]
pub struct Program {
    pub project: ProjectId,
    /// The source with the `main`, or the application's build file.
    pub file: String,
    pub compilations: Vec<CompilationId>,
}

/// A project that a build includes, and of which no file was read.
#[derive(Debug, PartialEq)]
pub struct UnreadProject {
    pub project: ProjectId,
    pub included_by: String,
}

/// Where a project is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Sources,
    /// What `koinlint hints` exported.
    Hints,
    Classes,
}

impl Project {
    /// A library of which only class files are known.
    pub(crate) fn compiled() -> Self {
        Self {
            name: crate::name!("<class path>"),
            origin: Origin::Classes,
            folder: String::new(),
            sees: Vec::new(),
            koin: KoinSetup::default(),
            supports_tests: false,
            absent_dependencies: Vec::new(),
            evidence: Vec::new(),
        }
    }
}

/// Exported hints hold this, so a change here is a change of their format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KoinSetup {
    pub version: Option<Version>,
    /// What processes Koin's annotations here, if the build tells.
    pub processor: Option<Processor>,
    /// Option names as the build spells them, such as `KOIN_DEFAULT_MODULE` or `skipDefaultValues`, with values.
    pub options: Vec<(String, String)>,
    /// The `group:artifact` of every Koin and Kotzilla library on the class path, without transitive ones.
    pub artifacts: Vec<String>,
    /// Every dependency declaration was understood, so what `artifacts` lacks is certainly not declared.
    pub artifacts_complete: bool,
}

impl KoinSetup {
    pub const KSP_PACKAGE: &str = "org.koin.ksp.generated";

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The package that KSP is told to generate into, in place of [`Self::KSP_PACKAGE`].
    pub fn chosen_ksp_package(&self) -> Option<Name> {
        self.option("KOIN_GENERATION_PACKAGE").filter(|package| !package.is_empty()).map(Name::new)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Processor {
    /// With the version of koin-annotations.
    Ksp(Option<Version>),
    CompilerPlugin(Option<Version>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub u16, pub u16, pub u16);

/// A production source set. Test sources have none.
#[derive(Debug, PartialEq)]
pub struct SourceSet {
    pub project: ProjectId,
    /// `main`, `debug`, `commonMain`.
    pub name: Name,
    pub folders: Vec<String>,
    /// What its `AndroidManifest.xml` names.
    pub manifest: Option<Manifest>,
}

/// Fully qualified class names.
#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    pub application: Option<Name>,
    /// Activities, services, receivers, providers, and start-up initializers.
    pub components: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Jvm,
    Android,
    Apple,
    Native,
    Js,
    Wasm,
}

/// One project for one target and variant, with all that it runs with.
#[derive(Debug, PartialEq)]
pub struct Compilation {
    pub project: ProjectId,
    /// `debug`, `fossRelease`, `ios`, `android debug`; empty where a project has just one.
    pub variant: String,
    /// The flavors and then the build type of its Android variant, or of the first that was merged into it.
    pub variant_parts: Vec<String>,
    pub platform: Platform,
    /// Its own source sets, the most specific first, then those of its run-time dependencies likewise.
    pub source_sets: Vec<SourceSetId>,
    /// For each target and variant merged into it, the names of its own source sets, with or without files, the
    /// most specific first.
    pub set_names: Vec<Vec<String>>,
    /// The build makes something to run of it: an Android application, an executable, a framework, a bundle.
    pub is_runnable: bool,
    /// Swift or JavaScript can call its public declarations.
    pub is_exported: bool,
}

impl Layout {
    /// Reads the build files that [`is_build_file`](super::is_build_file) picks. Sources tell what the scripts do not.
    /// Paths are relative to the root, with `/`, and sorted.
    pub fn read(build_files: &[(&str, &str)], sources: &[(&str, &SourceFile)]) -> Self {
        super::assemble::layout(&Files::new(build_files, sources))
    }

    /// The Koin that a compilation runs on: the highest that its projects ask for, unless its own forces one.
    pub fn koin_version(&self, compilation: &Compilation) -> Option<Version> {
        let declared = |ProjectId(index)| match self.koin_versions.get(index as usize) {
            Some(declared) => declared.map(|it| it.version),
            None => self.projects[index as usize].koin.version,
        };
        let projects = compilation.source_sets.iter().map(|set| self.source_sets[set.0 as usize].project);
        let own = compilation.project.0 as usize;
        let forced = self.koin_versions.get(own).copied().flatten().filter(|it| it.is_forced).map(|it| it.version);
        forced.or(projects.chain([compilation.project]).filter_map(declared).max()).or(self.projects[own].koin.version)
    }

    /// The source set of a source file, or `None` for tests, build logic and other code that no application runs.
    pub fn source_set_of(&self, path: &str) -> Option<SourceSetId> {
        let by_folder = || super::path::ancestors(path).skip(1).find_map(|folder| self.folders.get(folder));
        *self.library_files.get(path).or_else(by_folder)?
    }
}
