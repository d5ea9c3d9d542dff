//! Generated files among the sources stand for the annotations, so a verdict is only as current as they are.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::bail;

use super::Target;
use crate::analysis::Analysis;
use crate::generate::{self, Folders};
use crate::report::printable;

/// Fails if `generate` would write other files today. It costs a second analysis, but only where there are such files.
pub fn ensure_generated_is_current(target: &Target, analysis: &Analysis) -> anyhow::Result<()> {
    let workspace = &analysis.workspace;
    let files = workspace.production_files().map(|file| (workspace.path(file), workspace.source(file).text.as_str()));
    let present: Vec<_> = files.filter(|(_, text)| extractor::is_generated(text)).collect();
    if present.is_empty() || analysis.settings.is_one_file {
        return Ok(());
    }
    let root = target.root()?;
    let mut settings = target.settings(&root)?;
    settings.filter = Default::default();
    generate::prepare(&mut settings);
    let current = match generate::bodies(&Analysis::open(&root, settings)?, Folders::Conventional) {
        Ok(current) => current,
        Err(error) => {
            let reason = printable(error.to_string().lines().next().unwrap_or_default());
            _ = writeln!(std::io::stderr(), "warning: cannot tell whether the generated files are current: {reason}");
            return Ok(());
        }
    };

    // `rewrite --out` picks other folders for the same files, and Git may change their line breaks.
    let lines = |text: &str| text.trim_start_matches('\u{feff}').lines().collect::<Vec<_>>().join("\n");
    let wanted: BTreeSet<_> = current.values().map(|text| lines(text)).collect();
    let found: BTreeSet<_> = present.iter().map(|(_, text)| lines(text)).collect();
    let stale = present.iter().filter(|(_, text)| !wanted.contains(&lines(text))).map(|(path, _)| *path);
    // A project may have its files generated into a build folder, which is not read.
    let project =
        |path| workspace.layout().source_set_of(path).map(|it| workspace.layout().source_sets[it.0 as usize].project);
    let projects: BTreeSet<_> = present.iter().map(|(path, _)| project(path)).collect();
    let absent =
        current.iter().filter(|(path, text)| projects.contains(&project(path)) && !found.contains(&lines(text)));
    match stale.chain(absent.map(|(path, _)| path.as_str())).min() {
        Some(path) => bail!(
            "{} is out of date, so the Koin annotations were not checked; run `koinlint generate` again",
            analysis.settings.filter.shown_path(path)
        ),
        None => Ok(()),
    }
}
