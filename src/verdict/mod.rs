//! What an analysis amounts to at one moment. It costs in proportion to what is reported, not to the repository.

mod assembly;
mod chain;
mod extra_applications;
mod grading;
mod places;
mod selection;
mod silencing;
mod summary;
mod thing;
mod unchecked;
mod unknown;
mod ways;

use anyhow::{bail, ensure};
use extractor::Name;
use serde::Serialize;

pub use places::{Places, full_text, without_version};
pub use selection::ensure_filter_matches;
pub use silencing::Silenced;
pub use summary::Summary;
pub use thing::Thing;
pub use unknown::Unknown;
pub use ways::{Edge, Ways};

use crate::analysis::{Analysis, NothingToCheck};
pub use crate::finding::{
    Finding, Location, Related, Role, Route, Severity, list_applications, readable_key, split_key, starts_of_lines,
};
use chain::Chains;
use selection::Selection;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub applications: Vec<ApplicationSummary>,
    /// The projects that no application depends on, which were checked alone.
    pub libraries: Vec<String>,
    pub findings: Vec<Finding>,
    pub unknown: Vec<Unknown>,
    /// The resolved lookups that rest on a guess.
    pub assumed: Vec<Unknown>,
    pub silenced: Silenced,
    pub summary: Summary,
    /// The findings that the filter leaves out.
    #[serde(skip)]
    pub filtered_out: usize,
    /// Counted only for a person, since it takes a proof of each fix.
    #[serde(skip)]
    pub fixable: Fixable,
    /// Why this verdict must not count as a pass.
    #[serde(skip)]
    unchecked: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ApplicationSummary {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub modules: u32,
    pub definitions: u32,
}

/// How many findings have a fix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fixable {
    pub safely: usize,
    pub unsafely: usize,
    /// Not every finding was tried.
    pub is_partial: bool,
}

/// Whether `@Suppress` and the baseline count.
#[derive(Clone, Copy, PartialEq)]
enum Silencing {
    On,
    Off,
}

impl Verdict {
    /// Fails if the sources or the settings allow no verdict. A gate also calls [`Self::ensure_checked`].
    pub fn of(analysis: &Analysis) -> anyhow::Result<Self> {
        Ok(Self::whole(analysis)?.filtered(analysis))
    }

    /// With what `--app`, `--project` or a subfolder would leave out.
    pub fn whole(analysis: &Analysis) -> anyhow::Result<Self> {
        Self::validated(analysis, Silencing::On)
    }

    /// A whole verdict on sources that may predate Koin, or what the settings name.
    pub fn of_earlier_sources(analysis: &Analysis) -> anyhow::Result<Self> {
        analysis.ensure_whole().or_else(|error| if error.is::<NothingToCheck>() { Ok(()) } else { Err(error) })?;
        Self::assemble(analysis, Silencing::On)
    }

    /// With the findings that `@Suppress` or the baseline covers too, wherever they stand.
    pub fn unsilenced(analysis: &Analysis) -> anyhow::Result<Self> {
        let (mut verdict, places) = (Self::validated(analysis, Silencing::Off)?, Places::new(analysis));
        verdict
            .findings
            .retain(|it| it.applications.is_empty() || it.applications.iter().any(|it| places.is_picked(it)));
        Ok(verdict)
    }

    fn assemble(analysis: &Analysis, silencing: Silencing) -> anyhow::Result<Self> {
        let places = &Places::unfiltered(analysis);
        let mut drafts = Vec::new();
        for check in analysis.settings.running_checks(analysis.rules()) {
            drafts.extend(assembly::drafts(places, check)?);
        }
        sort(&mut drafts);
        let (unknown, assumed) = (unknown::list(places), unknown::assumptions(places));
        let mut verdict = Self {
            applications: applications(places),
            libraries: libraries(analysis),
            findings: Vec::new(),
            summary: Summary::of_all(analysis, [unknown.len(), assumed.len()]),
            unknown,
            assumed,
            silenced: Silenced::default(),
            filtered_out: 0,
            fixable: Fixable::default(),
            unchecked: None,
        };
        if silencing == Silencing::On {
            verdict.silenced = silencing::suppress(places, &mut drafts);
            verdict.unchecked = unchecked::reason(analysis, &verdict, &drafts);
            silencing::apply_baseline(&analysis.settings, &mut drafts, &mut verdict.silenced);
        }

        let mut chains = Chains::default();
        verdict.findings = drafts.into_iter().map(|draft| draft.into_finding(places, &mut chains)).collect();
        sort(&mut verdict.findings);
        Ok(verdict)
    }

    fn validated(analysis: &Analysis, silencing: Silencing) -> anyhow::Result<Self> {
        analysis.ensure_whole()?;
        let verdict = Self::assemble(analysis, silencing)?;
        verdict.ensure_subject(analysis)?;
        if !analysis.settings.skips_applications() {
            extra_applications::ensure_started(analysis)?;
            let starters = analysis.workspace.test_starters().iter().map(|name| name.as_str());
            let others: Vec<_> = verdict.libraries.iter().map(String::as_str).chain(starters).collect();
            analysis.settings.config.ensure_applications_exist(&verdict.application_names(), &others)?;
        }
        Ok(verdict)
    }

    fn filtered(mut self, analysis: &Analysis) -> Self {
        let Some(selection) = Selection::of(analysis) else { return self };
        let all = self.findings.len();
        self.findings.retain(|finding| selection.has_finding(finding));
        self.filtered_out = all - self.findings.len();
        self.applications.retain(|application| selection.has_name(&application.name));
        self.libraries.retain(|library| selection.has_name(library));
        self.unknown.retain(|unknown| selection.has_file(&unknown.location.file));
        self.assumed.retain(|assumed| selection.has_file(&assumed.location.file));
        self.silenced.stale.clear();
        self.summary =
            Summary::of_selection(&Places::unfiltered(analysis), &selection, [self.unknown.len(), self.assumed.len()]);

        let (filter, Summary { definitions, lookups, .. }) = (&analysis.settings.filter, self.summary);
        let starts_here = self.applications.iter().any(|application| !application.file.starts_with("../"));
        if !filter.folder.is_empty() && definitions + lookups + self.findings.len() == 0 && !starts_here {
            let reason = NothingToCheck("no use of Koin found in the production sources of this folder");
            self.unchecked.get_or_insert(reason.to_string());
        }
        self
    }

    /// Fails if there is no error only because nothing could be checked.
    pub fn ensure_checked(&self) -> anyhow::Result<()> {
        self.unchecked.as_ref().map_or(Ok(()), |reason| bail!("{reason}"))
    }

    pub fn application_names(&self) -> Vec<&str> {
        self.applications.iter().map(|application| application.name.as_str()).collect()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    fn ensure_subject(&self, analysis: &Analysis) -> anyhow::Result<()> {
        if let Some(module) = &analysis.settings.workspace.module {
            ensure!(!self.libraries.is_empty(), "no module is named `{module}`, so nothing was checked");
            return Ok(());
        }
        ensure_filter_matches(analysis)?;
        let findings = self.findings.len() + self.silenced.suppressed + self.silenced.baselined;
        let found = self.summary.definitions + self.summary.lookups + self.applications.len() + findings;
        ensure!(found > 0, NothingToCheck("no use of Koin found in the production sources"));
        Ok(())
    }
}

fn sort(findings: &mut [impl AsRef<Finding>]) {
    fn order(finding: &Finding) -> impl Ord {
        (finding.location.order(), &finding.check, &finding.message, &finding.fingerprint)
    }
    findings.sort_by(|a, b| order(a.as_ref()).cmp(&order(b.as_ref())));
}

pub fn applications(places: &Places) -> Vec<ApplicationSummary> {
    let summary = |application: &extractor::Application| {
        let start = places.location(application.start).unwrap_or_else(Location::nowhere);
        let size = places.analysis.db().graph_size().with_graph(application.graph).next();
        let (modules, definitions) = size.map_or((0, 0), |row| (row.modules as u32, row.definitions as u32));
        ApplicationSummary {
            name: application.name.to_string(),
            file: start.shown_file,
            line: start.line,
            modules,
            definitions,
        }
    };
    places.analysis.workspace.applications().iter().map(summary).collect()
}

fn libraries(analysis: &Analysis) -> Vec<String> {
    let db = analysis.db();
    let names =
        db.graph_name().iter().map(|row| row.name).filter(|&name| db.application().with_name(name).next().is_none());
    names.map(Name::as_str).collect::<std::collections::BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}
