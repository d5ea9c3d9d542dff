//! The file that `koinlint hints` writes. `docs/libraries.md` describes it.

use serde::{Deserialize, Serialize};

use crate::build::{KoinSetup, Platform};

const FORMAT: &str = "koinlint-hints";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct HintFile {
    #[serde(flatten)]
    header: Header,
    /// For people and other tools. A check works it out again from the projects.
    #[serde(skip_deserializing)]
    pub modules: Vec<ModuleSummary>,
    pub(crate) projects: Vec<Library>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize)]
pub struct ModuleSummary {
    pub name: String,
    pub provides: Vec<String>,
    pub requires: Vec<String>,
    pub includes: Vec<String>,
}

/// One project of a library.
#[derive(Serialize, Deserialize)]
pub(crate) struct Library {
    pub name: String,
    /// The other projects on its compile class path.
    pub sees: Vec<String>,
    pub koin: KoinSetup,
    pub variants: Vec<Variant>,
    pub source_sets: Vec<LibrarySourceSet>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Variant {
    pub name: String,
    pub platform: Platform,
    pub source_sets: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LibrarySourceSet {
    pub name: String,
    /// The classes that its manifest names.
    pub components: Vec<String>,
    pub files: Vec<LibraryFile>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LibraryFile {
    pub path: String,
    pub text: String,
}

impl HintFile {
    pub(crate) fn new(projects: Vec<Library>) -> Self {
        Self { header: Header { format: FORMAT.to_owned(), version: VERSION }, modules: Vec::new(), projects }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let malformed = |error| format!("it is not a whole file of koinlint hints: {error}");
        match serde_json::from_slice(bytes).map_err(malformed)? {
            Header { format, .. } if format != FORMAT => Err("it is not a file of koinlint hints".to_owned()),
            Header { version: VERSION, .. } => serde_json::from_slice(bytes).map_err(malformed),
            Header { version, .. } => Err(format!(
                "its hints have version {version}, and this koinlint reads version {VERSION}; update koinlint"
            )),
        }
    }

    /// Takes the other's projects in place of those with the same names, unless they have no files left.
    pub fn replace_projects(&mut self, other: Self) {
        for project in other.projects.into_iter().filter(|it| it.source_sets.iter().any(|set| !set.files.is_empty())) {
            if let Some(known) = self.projects.iter_mut().find(|known| known.name == project.name) {
                *known = project;
            }
        }
    }

    pub fn has_project(&self, name: &str) -> bool {
        self.projects.iter().any(|project| project.name == name)
    }
}
