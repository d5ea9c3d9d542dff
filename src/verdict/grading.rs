//! What the configuration makes of a check's row.

use std::collections::BTreeMap;

use super::{Places, Severity};
use crate::checks::Check;
use crate::config::Level;

/// Each severity that the row has, with the applications in which it has it. Empty if it is not reported.
pub(super) fn grade(
    places: &Places,
    check: &Check,
    file: Option<&str>,
    severity: Severity,
    applications: &[&'static str],
) -> BTreeMap<Severity, Vec<&'static str>> {
    let (settings, workspace) = (&places.analysis.settings, &places.analysis.workspace);
    let is_excluded = |application: Option<&str>| {
        let found = workspace.applications().iter().find(|it| Some(it.name.as_str()) == application);
        let start = found.and_then(|it| places.place(it.start)).map(|place| workspace.path(place.file));
        [file, start].into_iter().flatten().any(|file| settings.config.excludes(file, application))
    };
    let in_application = |application| match settings.config.level(&check.name, application) {
        _ if is_excluded(application) => None,
        None | Some(Level::Off) if settings.enabled.contains(&check.name) => Some(severity),
        None => check.on_by_default.then_some(severity),
        Some(level) => level.severity(),
    };
    let mut grades: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for application in applications.iter().copied().map(Some).chain(applications.is_empty().then_some(None)) {
        if let Some(severity) = in_application(application) {
            grades.entry(severity).or_default().extend(application);
        }
    }
    grades
}
