//! The cases in which a verdict without errors says nothing, and so must not pass.

use super::assembly::Draft;
use super::{Severity, Verdict};
use crate::analysis::Analysis;

const UNCHECKED_PROJECT: &str = "unchecked-project";

/// Why nothing was checked, and what to do. No filter or baseline has been applied to the drafts.
pub(super) fn reason(analysis: &Analysis, verdict: &Verdict, drafts: &[Draft]) -> Option<String> {
    if drafts.iter().any(|draft| draft.finding.severity == Severity::Error) {
        return None;
    }
    unreadable(analysis, verdict).or_else(|| no_start(analysis, drafts)).or_else(|| no_definition(verdict))
}

fn unreadable(analysis: &Analysis, verdict: &Verdict) -> Option<String> {
    let (workspace, summary) = (&analysis.workspace, &verdict.summary);
    let damage = analysis.db().damaged().iter().filter_map(|row| workspace.describe(row.damage));
    let first = damage.min_by_key(|it| (workspace.path(it.place.file), it.place.span.start))?;
    let is_all = || workspace.production_files().all(|file| workspace.source(file).flaw().is_some());
    let location = super::Places::unfiltered(analysis).locate(first.place);
    (summary.definitions + summary.lookups + verdict.applications.len() == 0 || is_all()).then(|| {
        format!("no source that uses Koin can be read, so nothing was checked\nfix {location}: {}", first.label)
    })
}

fn no_start(analysis: &Analysis, drafts: &[Draft]) -> Option<String> {
    let mut findings =
        drafts.iter().map(Draft::as_ref).filter(|it| it.check == UNCHECKED_PROJECT && it.label.is_some());
    let program = findings.next().filter(|_| analysis.workspace.applications().is_empty())?;
    Some(format!(
        "the program at {} uses Koin, but no start of Koin was found, so no application was checked\n\
         if a framework starts Koin, list its modules as an `extra-application` in koinlint.toml; \
         `koinlint explain {UNCHECKED_PROJECT}` shows how",
        program.location
    ))
}

fn no_definition(Verdict { summary, .. }: &Verdict) -> Option<String> {
    (summary.definitions == 0 && summary.missing == 0 && summary.resolved < summary.lookups).then(|| {
        "there are lookups but no definition, so nothing was checked\n\
         check the folder that holds the Koin modules too, or name the libraries that have them with `--classpath`"
            .to_owned()
    })
}
