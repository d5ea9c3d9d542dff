//! What build files say of a project, in the same terms for every build tool.

use std::collections::BTreeMap;

use super::target::Target;
use super::variant::Variants;

#[derive(Default)]
pub struct Declared {
    /// The folder of the build that it belongs to.
    pub build: String,
    /// The folder of the outermost build that includes that one.
    pub composite: String,
    /// `:feature:cart`.
    pub path: String,
    pub folder: String,
    /// The builds and paths under which other builds include the same folder.
    pub other_names: Vec<(String, String)>,
    pub build_file: Option<String>,
    /// The settings script or POM that certainly includes it.
    pub included_by: Option<String>,
    pub group: String,
    /// Maven's `artifactId`. Gradle uses the project's name.
    pub artifact: Option<String>,
    pub kind: Kind,
    pub role: Role,
    /// A plugin says that it is an Android library.
    pub is_android_library: bool,
    /// Whether the hierarchy template that the build applies by name is Kotlin's default one.
    pub has_default_hierarchy: Option<bool>,
    pub dependencies: Vec<Dependency>,
    /// What none of its dependencies may bring, nor be.
    pub exclusions: Vec<Exclusion>,
    /// The paths of projects that it runs with in place of others: the old one, and then the new one.
    pub substitutions: Vec<(String, String)>,
    pub sets: BTreeMap<String, DeclaredSet>,
    pub targets: Vec<Target>,
    pub variants: Variants,
    /// CocoaPods or Swift export makes a framework of every Apple target.
    pub exports_to_swift: bool,
    pub namespace: Option<String>,
    pub koin_options: Vec<(String, String)>,
    /// The version of Koin's compiler plugin if it is applied, which is empty if the build does not tell it.
    pub koin_plugin: Option<String>,
    pub unknowns: Unknowns,
    pub evidence: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Unknown,
    Jvm,
    Android,
    Multiplatform,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Library,
    JvmApplication,
    AndroidApplication,
    Tests,
    BuildLogic,
    /// The sources that no build file accounts for.
    Loose,
}

/// What its build files may do beyond what was understood.
#[derive(Clone, Copy, Default)]
pub struct Unknowns {
    /// A dependency was not understood, or a plugin of unknown effect is applied.
    pub dependencies: bool,
    /// Build logic that is outside the sources may add targets, variants and anything else.
    pub structure: bool,
    /// Its build has no settings script under the root.
    pub settings: bool,
    /// The repository's own build logic was followed, and may do more than was understood.
    pub followed_logic: bool,
}

#[derive(Default)]
pub struct DeclaredSet {
    pub folders: Vec<String>,
    pub depends_on: Vec<String>,
    /// The presets and families of targets that a hierarchy template puts below it.
    pub members: Vec<String>,
    pub manifest: Option<String>,
    /// Conventional folders that `setSrcDirs` has replaced.
    pub replaced_folders: Vec<String>,
}

pub struct Dependency {
    /// The source set whose code gets it.
    pub set: String,
    pub usage: Usage,
    pub notation: Notation,
    /// What it must not bring along.
    pub exclusions: Vec<Exclusion>,
    /// The project's own dependents do not get it.
    pub is_optional: bool,
}

/// `*` stands for any group or artifact.
#[derive(Clone)]
pub struct Exclusion {
    pub group: String,
    pub artifact: String,
}

impl Exclusion {
    pub fn new(group: Option<&str>, artifact: Option<&str>) -> Self {
        Self { group: group.unwrap_or("*").to_owned(), artifact: artifact.unwrap_or("*").to_owned() }
    }

    pub fn matches(&self, project: &Declared) -> bool {
        ["*", &project.group].contains(&self.group.as_str())
            && ["*", project.artifact()].contains(&self.artifact.as_str())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Api,
    Implementation,
    CompileOnly,
    RuntimeOnly,
    Processor,
    /// A bill of materials or a constraint: it gives a version, and no classes.
    Platform,
}

#[derive(Clone)]
pub enum Notation {
    /// A project of the same build, by its path or its type-safe accessor.
    Project(String),
    /// The project in this folder.
    Folder(String),
    /// `group:artifact`, perhaps with `:version`. A version that ends in `!!` wins over higher ones, as in Gradle.
    Library(String),
    /// An alias of a version catalog that is outside the sources, in lower case without separators.
    Alias(String),
}

impl Declared {
    pub fn set(&mut self, name: &str) -> &mut DeclaredSet {
        self.sets.entry(name.to_owned()).or_default()
    }

    pub fn depend(&mut self, set: &str, usage: Usage, notation: Notation) {
        self.dependencies.push(Dependency {
            set: set.to_owned(),
            usage,
            notation,
            exclusions: Vec::new(),
            is_optional: false,
        });
    }

    pub fn artifact(&self) -> &str {
        let name = self.path.rsplit(':').next().filter(|name| !name.is_empty());
        self.artifact.as_deref().or(name).unwrap_or(super::path::file_name(&self.folder))
    }

    pub fn note(&mut self, sentence: String) {
        if self.evidence.len() < 100 && !self.evidence.contains(&sentence) {
            self.evidence.push(sentence);
        }
    }
}

/// The words of a name in camel case, or with `-`, `_`, `.` or `:` between them.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', '.', ':', '@']).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let boundary =
                rest.as_bytes().windows(2).position(|at| !at[0].is_ascii_uppercase() && at[1].is_ascii_uppercase());
            let (word, after) = rest.split_at(boundary.map_or(rest.len(), |at| at + 1));
            rest = after;
            (!word.is_empty()).then_some(word)
        })
    })
}

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}

/// `foss` and `debug` give `fossDebug`.
pub fn camel_case<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut name = String::new();
    for part in parts {
        let start = name.len();
        name.push_str(part);
        if let Some(initial) = name.get_mut(start..=start).filter(|_| start > 0) {
            initial.make_ascii_uppercase();
        }
    }
    name
}

/// Lower case without separators, in which a project's path and its accessor are the same.
pub fn squashed(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !matches!(letter, '-' | '_' | '.')).map(|letter| letter.to_ascii_lowercase())
}

pub fn squash(name: &str) -> String {
    squashed(name).collect()
}

/// The `group:artifact` of a library's coordinates.
pub fn module(coordinates: &str) -> &str {
    coordinates.match_indices(':').nth(1).map_or(coordinates, |(at, _)| &coordinates[..at])
}

pub fn lower_initial(name: &str) -> String {
    let mut name = name.to_owned();
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    name
}
