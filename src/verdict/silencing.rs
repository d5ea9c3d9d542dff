//! Takes out the findings that `@Suppress` or the baseline covers.

use std::collections::BTreeMap;

use extractor::syntax::Suppression;
use extractor::{FileId, Place};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::assembly::{Draft, stable_hash};
use super::{Finding, Places, grading};
use crate::analysis::Settings;
use crate::checks::Check;
use crate::config::Entry;

const UNUSED_SUPPRESSION: &str = "unused-suppression";
const EVERY_CHECK: &str = "koinlint";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Silenced {
    pub suppressed: usize,
    pub baselined: usize,
    /// The baseline's entries whose findings are gone.
    pub stale: Vec<Entry>,
}

pub(super) fn suppress(places: &Places, findings: &mut Vec<Draft>) -> Silenced {
    let (analysis, settings) = (places.analysis, &places.analysis.settings);
    let running: Vec<_> = settings.running_checks(analysis.rules()).collect();
    let mut suppressions = Suppressions { places, by_file: BTreeMap::new(), used: FxHashSet::default() };
    let found = findings.len();
    findings.retain(|draft| !suppressions.cover(&draft.finding));
    let silenced = Silenced { suppressed: found - findings.len(), ..Silenced::default() };

    // A suppression may be there for an application or a check that this run leaves out.
    if let Some(check) = running.iter().find(|check| check.name == UNUSED_SUPPRESSION && !settings.skips_applications())
    {
        let unused = suppressions.unused(check, &running);
        findings.extend(unused.into_iter().filter(|finding| !suppressions.cover(finding)).map(Draft::from));
    }
    silenced
}

pub(super) fn apply_baseline(settings: &Settings, findings: &mut Vec<Draft>, silenced: &mut Silenced) {
    let Some(baseline) = &settings.baseline else { return };
    let found = findings.len();
    let spare = baseline.sift(findings).into_iter();
    let is_stale = |entry: &&Entry| !settings.skips_applications() && !settings.disabled.contains(&entry.check);
    (silenced.stale, silenced.baselined) = (spare.filter(is_stale).cloned().collect(), found - findings.len());
}

struct Suppressions<'a> {
    places: &'a Places<'a>,
    by_file: BTreeMap<FileId, Vec<Suppression>>,
    used: FxHashSet<Place>,
}

impl Suppressions<'_> {
    fn cover(&mut self, finding: &Finding) -> bool {
        let workspace = &self.places.analysis.workspace;
        let Some(file) = workspace.file_id(&finding.location.file) else { return false };
        let all = self.by_file.entry(file).or_insert_with(|| workspace.source(file).suppressions());
        let around =
            all.iter().filter(|it| (it.covers.start..it.covers.end).contains(&(finding.location.bytes.start as u32)));
        let names = |it: &&Suppression| match check_named(&it.name) {
            name if name == EVERY_CHECK => finding.check != UNUSED_SUPPRESSION,
            name => name == check_named(&finding.check),
        };
        let innermost = around.filter(names).max_by_key(|it| it.covers.start);
        innermost.inspect(|it| _ = self.used.insert(Place { file, span: it.span })).is_some()
    }

    /// Names that are no check's belong to the compiler or to another tool.
    fn unused(&self, check: &Check, running: &[&Check]) -> Vec<Finding> {
        let workspace = &self.places.analysis.workspace;
        let is_ours = |it: &Suppression| {
            let name = check_named(&it.name);
            name != UNUSED_SUPPRESSION
                && (name == EVERY_CHECK || running.iter().any(|check| check_named(&check.name) == name))
        };
        let mut findings = Vec::new();
        for file in workspace.production_files() {
            let ours = workspace.source(file).suppressions().into_iter().filter(is_ours);
            let unused =
                ours.map(|it| (Place { file, span: it.span }, it.name)).filter(|it| !self.used.contains(&it.0));
            findings.extend(
                unused.enumerate().filter_map(|(count, (place, name))| self.finding(check, place, &name, count)),
            );
        }
        findings
    }

    fn finding(&self, check: &Check, place: Place, name: &str, count: usize) -> Option<Finding> {
        let location = self.places.locate(place);
        let (severity, _) = grading::grade(self.places, check, Some(&location.file), check.severity, &[]).pop_last()?;
        Some(Finding {
            check: check.name.clone(),
            severity,
            message: format!("`{name}` silences nothing here"),
            type_name: None,
            qualifier: None,
            fingerprint: stable_hash(&format!("{}\n{}\n{name}\n{count}", check.name, location.file)),
            location,
            label: None,
            related: Vec::new(),
            chain: None,
            notes: Vec::new(),
            help: Some("remove it".to_owned()),
            applications: Vec::new(),
        })
    }
}

/// `koinlint:missing-binding` and `MISSING_BINDING` both name `missing-binding`.
fn check_named(written: &str) -> String {
    written.to_lowercase().trim_start_matches("koinlint:").replace('_', "-")
}
