//! Findings that a team has accepted for now. One sorted line each, with no line numbers or totals, so that it merges.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::Serialize;

use super::stands_for;
use crate::files::read_text;
use crate::finding::{Finding, Severity};
use crate::text::printable;

pub const DEFAULT_BASELINE: &str = "koinlint-baseline.tsv";
const HEADING: &str = "# koinlint baseline, version ";
const VERSION: &str = "1";

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub entries: Vec<Entry>,
}

/// The file and the message are only for the reader.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Entry {
    pub file: String,
    pub check: String,
    pub fingerprint: String,
    pub severity: Severity,
    /// A project's name stands for all its variants, present and future.
    pub applications: Vec<String>,
    pub message: String,
}

impl Baseline {
    /// `applications` are all that were checked.
    pub fn of(findings: &[Finding], applications: &[&str]) -> Self {
        Self { entries: findings.iter().map(|finding| Entry::of(finding, applications)).collect() }
    }

    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        let text = read_text(path).with_context(|| format!("cannot read the baseline {name}"))?;
        Self::ensure_heading(&text, path)?;
        let entry = |(line, number): (&str, usize)| {
            let is_conflict = ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
            ensure!(
                !is_conflict,
                "{name}:{number}: a merge conflict; keep both sides, and run `koinlint baseline --prune`"
            );
            Entry::parse(line)
                .with_context(|| format!("{name}:{number}: this is not six fields with tabs between them"))
        };
        let lines = text.lines().zip(1..).skip(1).filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));
        Ok(Self { entries: lines.map(entry).collect::<Result<_, _>>()? })
    }

    /// Fails unless the text starts as a baseline of this version does.
    pub fn ensure_heading(text: &str, path: &Path) -> anyhow::Result<()> {
        let (name, first) = (path.display(), text.trim_start_matches('\u{feff}').lines().next());
        match first.and_then(|line| line.strip_prefix(HEADING)).map(str::trim) {
            Some(VERSION) => Ok(()),
            Some(other) => bail!("{name} has version {other}, and this koinlint reads version {VERSION}; update it"),
            None => bail!("{name} is no baseline: it must start with `{HEADING}{VERSION}`"),
        }
    }

    /// Takes out the findings that an entry covers, one for each entry. Gives the entries that no finding is left for.
    pub fn sift(&self, findings: &mut Vec<impl AsRef<Finding>>) -> Vec<&Entry> {
        let mut spare: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.entries.iter().for_each(|entry| spare.entry(entry.fingerprint.as_str()).or_default().push(entry));
        findings.retain(|finding| {
            let finding = finding.as_ref();
            let Some(entries) = spare.get_mut(finding.fingerprint.as_str()) else { return true };
            entries.iter().position(|entry| entry.covers(finding)).map(|used| entries.remove(used)).is_none()
        });
        // A fault that has grown is reported, and its entry is still true of a part of it.
        findings.iter().for_each(|finding| _ = spare.remove(finding.as_ref().fingerprint.as_str()));
        spare.into_values().flatten().collect()
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{HEADING}{VERSION}\n# file, check, fingerprint, severity, applications, message")?;
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort();
        entries.into_iter().try_for_each(|Entry { file, check, fingerprint, severity, applications, message }| {
            let applications = serde_json::to_string(applications).map_err(|_| fmt::Error)?;
            let [file, check, message] = [file, check, message].map(|text| printable(text).replace('\t', " "));
            // So that no path can make its line a comment.
            let file = file.trim_start_matches(['#', '<', '=', '>']);
            writeln!(formatter, "{file}\t{check}\t{fingerprint}\t{}\t{applications}\t{message}", severity.name())
        })
    }
}

impl Entry {
    fn of(finding: &Finding, all: &[&str]) -> Self {
        let is_affected = |name: &&&str| finding.applications.iter().any(|affected| affected == *name);
        let widest = |name: &String| {
            let project = name.split(" [").next().unwrap_or(name);
            let variants: Vec<_> = all.iter().filter(|other| stands_for(project, other)).collect();
            let is_whole = !variants.is_empty() && variants.iter().all(is_affected);
            if is_whole { project.to_owned() } else { name.clone() }
        };
        Self {
            file: finding.location.file.clone(),
            check: finding.check.clone(),
            fingerprint: finding.fingerprint.clone(),
            severity: finding.severity,
            applications: finding.applications.iter().map(widest).collect::<BTreeSet<_>>().into_iter().collect(),
            message: finding.message.clone(),
        }
    }

    pub fn parse(line: &str) -> Option<Self> {
        let [file, check, fingerprint, severity, applications, message] = line.splitn(6, '\t').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let [file, check, fingerprint, message] = [file, check, fingerprint, message].map(str::to_owned);
        let (severity, applications) = (Severity::named(severity)?, serde_json::from_str(applications).ok()?);
        Some(Self { file, check, fingerprint, severity, applications, message })
    }

    /// A fault that has become graver, or has reached another application, is a new one.
    fn covers(&self, finding: &Finding) -> bool {
        let is_known = |name: &String| self.applications.iter().any(|known| stands_for(known, name));
        finding.severity <= self.severity && finding.applications.iter().all(is_known)
    }
}
