//! The rules as a compiled program, and the checks that their attributes declare. See `docs/custom-checks.md`.

mod arguments;
mod declaration;
mod mistakes;
mod template;
mod vocabulary;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use datalog::{Diagnostic, Program, RelationId, Source};

use crate::files::{read_script, read_text};
pub use crate::text::{closest, did_you_mean};
pub use declaration::{Chain, Check, Detail, Join, Reporter};
pub use mistakes::{RuleMistakes, rule_mistakes};
pub use template::{Form, Template};
pub use vocabulary::reference;

/// Where the fixtures of custom checks are, beside their `.dl` files.
pub const TEST_FOLDER: &str = "tests";

/// The path and text of each file under `rules/`.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub struct Rules {
    pub program: Program,
    /// Sorted by name.
    pub checks: Vec<Check>,
    /// About custom rules only.
    pub warnings: Vec<Diagnostic>,
    /// The relation that answers a query.
    pub goal: Option<RelationId>,
}

impl Rules {
    /// The built-in rules, and the `.dl` files in these folders.
    pub fn load(folders: &[PathBuf]) -> anyhow::Result<Self> {
        let mut custom = Vec::new();
        for folder in folders {
            let sources =
                read_folder(folder).with_context(|| format!("cannot read the rules in {}", folder.display()))?;
            ensure!(!sources.is_empty(), "there is no `.dl` file in {}, so none of its checks ran", folder.display());
            custom.extend(sources);
        }
        Self::compile(custom)
    }

    pub fn compile(custom: Vec<Source>) -> anyhow::Result<Self> {
        let embedded = EMBEDDED.iter().filter(|(name, _)| name.ends_with(".dl"));
        let mut sources: Vec<_> = embedded.map(|&(name, text)| Source::new(name, text)).collect();
        let guests = custom.len();
        sources.extend(custom);

        let refuse = |mistakes: Vec<Diagnostic>| anyhow!(rule_mistakes(&sources, &mistakes));
        let (program, mut warnings) = Program::compile_with_guests(&sources, guests).map_err(refuse)?;
        let checks = declaration::read(&program).map_err(|mistake| refuse(vec![*mistake]))?;
        warnings.retain(|warning| program.is_guest(warning.span.source));
        warnings.extend(vocabulary::internal_uses(&program));
        Ok(Self { program, checks, warnings, goal: None })
    }

    /// These rules, and a relation that answers the goal if there is one.
    pub fn with_goal(self, goal: Option<&str>) -> anyhow::Result<Self> {
        let Some(goal) = goal.map(|text| Source::new("goal", text)) else { return Ok(self) };
        let (program, id) = self
            .program
            .with_goal(goal.clone())
            .map_err(|mistakes| anyhow!(rule_mistakes(&[self.program.sources(), &[goal]].concat(), &mistakes)))?;
        Ok(Self { program, goal: Some(id), ..self })
    }

    pub fn custom_checks(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().filter(|check| self.program.is_guest(check.source)).map(|check| check.name.as_str())
    }

    /// The check with this name, or an error that suggests one.
    pub fn check(&self, name: &str) -> anyhow::Result<&Check> {
        self.checks.iter().find(|check| check.name == name).with_context(|| {
            let names = self.checks.iter().map(|check| check.name.as_str());
            match closest(name, names.clone()) {
                Some(meant) => format!("there is no check `{name}`; did you mean `{meant}`?"),
                None => format!("there is no check `{name}`; there are {}", names.collect::<Vec<_>>().join(", ")),
            }
        })
    }

    /// A check's manual in Markdown: the `.md` file beside it, or else its `///` comment.
    pub fn page(&self, check: &Check) -> String {
        let path = Path::new(&self.program.source(check.source).name).with_extension("md");
        let embedded = EMBEDDED.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| (*text).to_owned());
        embedded.or_else(|| read_text(&path).ok()).unwrap_or_else(|| format!("# {}\n\n{}\n", check.name, check.summary))
    }
}

/// Whether a folder has rules, or cannot be read, which loading it then reports.
pub fn may_have_rules(folder: &Path) -> bool {
    folder.exists() && !read_folder(folder).is_ok_and(|sources| sources.is_empty())
}

fn read_folder(folder: &Path) -> anyhow::Result<Vec<Source>> {
    // The walker's own error names the folder twice more.
    folder.metadata()?;
    let mut sources = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).follow_links(true).build() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "dl") && path.is_file() {
            let text = read_script(&path).with_context(|| format!("cannot read {}", path.display()))?;
            // A comment ends at a line feed, so it would swallow a file that has only carriage returns.
            sources.push(Source::new(path.to_string_lossy(), text.replace("\r\n", "\n").replace('\r', "\n")));
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(sources)
}
