//! `koinlint.toml`. See `docs/configuration.md`.

mod baseline;
mod extra;
mod filter;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::checks::{Rules, closest};
use crate::files::read_script;
use crate::finding::Severity;
pub use baseline::{Baseline, DEFAULT_BASELINE, Entry};
pub use extra::Extra;
pub use filter::Filter;

pub const CONFIG_FILE: &str = "koinlint.toml";

/// Paths are relative to `folder`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    checks: BTreeMap<String, Level>,
    exclude: Globs,
    provided: Vec<String>,
    pub rules: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub expected_applications: Vec<String>,
    pub fail_on: Option<Severity>,
    /// Checked before the rest is read.
    required_version: Option<String>,
    application: BTreeMap<String, Section>,
    pub extra_application: BTreeMap<String, Extra>,
    /// The file, as messages name it.
    #[serde(skip)]
    pub name: String,
    /// From the root to the folder whose own file this is, with a `/` after each name.
    #[serde(skip)]
    pub folder: String,
}

/// What holds for some applications only.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    checks: BTreeMap<String, Level>,
    exclude: Globs,
    provided: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// A pattern that matches a folder matches all that is in it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Globs(GlobSet);

impl TryFrom<Vec<String>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let patterns = patterns.iter().map(|pattern| pattern.trim_start_matches("./").trim_matches('/'));
        let patterns = patterns.flat_map(|pattern| [pattern.to_owned(), format!("{pattern}/**")]);
        let globs = patterns.map(|pattern| GlobBuilder::new(&pattern).literal_separator(true).build());
        GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?).map(Self)
    }
}

impl Config {
    pub fn read(path: &Path, name: String) -> anyhow::Result<Self> {
        let text = read_script(path).with_context(|| format!("cannot read {name}"))?;
        ensure_version(&text).with_context(|| name.clone())?;
        match toml::from_str(&text) {
            Ok(config) => Ok(Self { name, ..config }),
            Err(error) => {
                let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
                bail!("{name}:{}: {}", before.matches('\n').count() + 1, with_suggestion(error.message()))
            }
        }
    }

    /// Whether a check is on for any application.
    pub fn runs(&self, check: &str, by_default: bool) -> bool {
        let is_on = |checks: &BTreeMap<String, Level>| checks.get(check).map(|level| *level != Level::Off);
        is_on(&self.checks).unwrap_or(by_default) || self.application.values().any(|it| is_on(&it.checks) == Some(true))
    }

    /// The section with the longest name has the last word.
    pub fn level(&self, check: &str, application: Option<&str>) -> Option<Level> {
        let tables = [&self.checks].into_iter().chain(self.sections(application).map(|section| &section.checks));
        tables.filter_map(|checks| checks.get(check)).last().copied()
    }

    pub fn excludes(&self, path: &str, application: Option<&str>) -> bool {
        let Some(path) = path.strip_prefix(&self.folder) else { return false };
        self.exclude.0.is_match(path) || self.sections(application).any(|section| section.exclude.0.is_match(path))
    }

    fn sections<'a>(&'a self, application: Option<&'a str>) -> impl Iterator<Item = &'a Section> {
        let sections = self.application.iter();
        sections.filter(move |(name, _)| application.is_some_and(|it| stands_for(name, it))).map(|(_, section)| section)
    }

    /// The rows of the relation `outside`.
    pub fn outside(&self) -> impl Iterator<Item = [String; 2]> {
        let sections = self.application.iter().map(|(name, section)| (format!("{name} "), &section.provided));
        let lists = [(String::new(), &self.provided)].into_iter().chain(sections);
        lists.flat_map(|(prefix, patterns)| patterns.iter().map(move |pattern| [prefix.clone(), pattern.clone()]))
    }

    pub fn ensure_checks_exist(&self, rules: &Rules) -> anyhow::Result<()> {
        let mut names = self.checks.keys().chain(self.application.values().flat_map(|section| section.checks.keys()));
        names.try_for_each(|name| rules.check(name).map(drop)).with_context(|| self.name.clone())
    }

    /// An application that is no longer found is no longer checked, which must not pass in silence. A section may also
    /// name one of the `others`: a library, or a starter for tests.
    pub fn ensure_applications_exist(&self, applications: &[&str], others: &[&str]) -> anyhow::Result<()> {
        let all = [applications, others].concat();
        let expected = self.expected_applications.iter().map(|name| (name, applications));
        let mut named = expected.chain(self.application.keys().map(|name| (name, &all[..])));
        let Some((name, found)) = named.find(|(name, found)| !found.iter().any(|it| stands_for(name, it))) else {
            return Ok(());
        };
        let projects = found.iter().filter_map(|name| name.split(' ').next());
        let hint = closest(name, found.iter().copied().chain(projects)).map(|meant| format!("did you mean `{meant}`?"));
        let hint = hint.unwrap_or_else(|| "`koinlint apps` lists those that were".to_owned());
        Err(anyhow!("{}: the application `{name}` was not found; {hint}", self.name))
    }
}

/// A file for a later release may have keys that this one lacks, so its version is the mistake to report.
fn ensure_version(text: &str) -> anyhow::Result<()> {
    let table = toml::from_str::<toml::Table>(text).unwrap_or_default();
    let Some(written) = table.get("required-version").and_then(toml::Value::as_str) else { return Ok(()) };
    let exact = if written.starts_with(|first: char| first.is_ascii_digit()) { "=" } else { "" };
    let required = semver::VersionReq::parse(&format!("{exact}{written}"))
        .with_context(|| format!("`required-version` must be like \"0.1.0\" or \">=0.1, <0.3\", not {written:?}"))?;
    let own = env!("CARGO_PKG_VERSION");
    anyhow::ensure!(required.matches(&own.parse()?), "`required-version` is {written:?}, but this is koinlint {own}");
    Ok(())
}

/// `:app` stands for itself and for `:app [debug]`, but not for `:app-wear`.
fn stands_for(name: &str, application: &str) -> bool {
    application.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// serde quotes the word that it does not know, and then those that it does.
fn with_suggestion(message: &str) -> String {
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let mut quoted = message.split('`').skip(1).step_by(2);
    let meant = quoted.next().and_then(|word| closest(word, quoted));
    match (message.split_once(", expected"), meant) {
        (Some((mistake, _)), Some(meant)) if message.starts_with("unknown") => {
            format!("{mistake}; did you mean `{meant}`?")
        }
        _ => message.clone(),
    }
}
