//! What an analysis amounts to at one moment. It costs in proportion to what is reported, not to the repository.

mod assembly;
mod chain;
mod finding;
mod grading;
mod places;
mod silencing;
mod thing;
mod unknown;

use anyhow::{bail, ensure};
use extractor::Name;
use serde::Serialize;

pub use finding::{Finding, Location, Related, Role, Route, Severity};
pub use places::{Places, full_text, list_applications, readable_key, split_key, starts_of_lines, without_version};
pub use silencing::Silenced;
pub use thing::Thing;
pub use unknown::Unknown;

use crate::analysis::{Analysis, NothingToCheck};

/// What a verdict reads besides its checks' relations.
pub const RELATIONS: [&str; 7] =
    ["graph_name", "graph_size", "uncounted_definition", "no_site", "missing_site", "listed_unknown", "unloaded_site"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub applications: Vec<ApplicationSummary>,
    /// The projects that no application depends on, which were checked alone.
    pub libraries: Vec<String>,
    pub findings: Vec<Finding>,
    pub unknown: Vec<Unknown>,
    pub silenced: Silenced,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ApplicationSummary {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub modules: u32,
    pub definitions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub files: usize,
    pub definitions: usize,
    pub lookups: usize,
    pub resolved: usize,
    pub missing: usize,
    pub unknown: usize,
    pub unloaded: usize,
}

impl Verdict {
    /// Fails where a pass would mean nothing.
    pub fn of(analysis: &Analysis) -> anyhow::Result<Self> {
        Self::with(analysis, silencing::silence)
    }

    /// With the findings that `@Suppress` or the baseline covers too.
    pub fn unsilenced(analysis: &Analysis) -> anyhow::Result<Self> {
        Self::with(analysis, |_, _| Silenced::default())
    }

    fn with(analysis: &Analysis, silence: fn(&Places, &mut Vec<Finding>) -> Silenced) -> anyhow::Result<Self> {
        analysis.ensure_whole()?;
        let places = Places::new(analysis);
        let checks = analysis.rules().running_checks(&analysis.settings);
        let mut findings: Vec<_> = checks.flat_map(|check| assembly::findings(&places, check)).collect();
        sort(&mut findings);
        let silenced = silence(&places, &mut findings);
        let unknown = unknown::list(&places);
        let summary = summarize(analysis, unknown.len());
        let verdict = Self {
            applications: applications(&places),
            libraries: libraries(analysis),
            findings,
            unknown,
            silenced,
            summary,
        };
        verdict.ensure_subject(&analysis.settings.workspace)?;
        if !analysis.settings.is_partial() {
            analysis.settings.config.ensure_extras_start(analysis)?;
            let starters = analysis.workspace.test_starters().iter().map(|name| name.as_str());
            let others: Vec<_> = verdict.libraries.iter().map(String::as_str).chain(starters).collect();
            analysis.settings.config.ensure_applications_exist(&verdict.application_names(), &others)?;
        }
        Ok(verdict)
    }

    pub fn application_names(&self) -> Vec<&str> {
        self.applications.iter().map(|application| application.name.as_str()).collect()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    fn ensure_subject(&self, asked: &extractor::Options) -> anyhow::Result<()> {
        if let Some(module) = &asked.module {
            ensure!(!self.libraries.is_empty(), "no module is named `{module}`, so nothing was checked");
            return Ok(());
        }
        let matches = |part: &&String| self.applications.iter().any(|application| application.name.contains(*part));
        if let Some(part) = asked.applications.iter().find(|part| !matches(part)) {
            bail!("no application has `{part}` in its name; `koinlint apps` lists them");
        }
        let found = self.summary.definitions + self.summary.lookups + self.applications.len() + self.findings.len();
        ensure!(found > 0, NothingToCheck("no use of Koin found in the production sources"));
        Ok(())
    }
}

fn sort(findings: &mut [Finding]) {
    fn order(finding: &Finding) -> impl Ord {
        (finding.location.order(), &finding.check, &finding.message, &finding.fingerprint)
    }
    findings.sort_by(|a, b| order(a).cmp(&order(b)));
}

pub fn applications(places: &Places) -> Vec<ApplicationSummary> {
    let summary = |application: &extractor::Application| {
        let start = places.location(application.start).unwrap_or_else(Location::nowhere);
        let size = places.analysis.derivation.rows_where("graph_size", 0, application.graph).next();
        let (modules, definitions) = size.map_or((0, 0), |row| (row[1], row[2]));
        ApplicationSummary {
            name: application.name.to_string(),
            file: start.file,
            line: start.line,
            modules,
            definitions,
        }
    };
    places.analysis.workspace.applications().iter().map(summary).collect()
}

fn libraries(analysis: &Analysis) -> Vec<String> {
    let rows = analysis.derivation.rows("graph_name");
    let is_application = |name| analysis.derivation.rows_where("application", 0, name).next().is_some();
    let names = rows.map(|row| Name::from_number(row[1])).filter(|&name| !is_application(name));
    names.map(Name::as_str).collect::<std::collections::BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

fn summarize(analysis: &Analysis, unknown: usize) -> Summary {
    let counts = analysis.derivation.engine.row_counts();
    let count = |name| {
        let relation = analysis.derivation.relation(name);
        counts.iter().find(|(id, _)| *id == relation).map_or(0, |(_, count)| *count)
    };
    let lookups = count("site").saturating_sub(count("no_site"));
    let (missing, unloaded) = (count("missing_site"), count("unloaded_site"));
    Summary {
        files: analysis.file_count(),
        definitions: count("definition").saturating_sub(count("uncounted_definition")),
        lookups,
        resolved: lookups.saturating_sub(missing + unknown + unloaded),
        missing,
        unknown,
        unloaded,
    }
}
