//! `koinlint hints`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use extractor::Name;
use extractor::hints::ModuleSummary;

use super::{Outcome, Target};
use crate::analysis::{Analysis, Derive};
use crate::files::write_atomically;

/// Export what a library's modules provide, require and include, for its users' --classpath
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The file to write. In a JAR it belongs in META-INF/koinlint/ and ends in .json
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let analysis = arguments
        .target
        .confined()
        .analyse(|settings| settings.derive = Derive::Only(vec!["module_summary".into()]))?;
    let mut hints = analysis.export_hints();
    analysis.ensure_whole()?;
    hints.modules = summaries(&analysis, |project| hints.has_project(project));
    write_atomically(&arguments.out, (serde_json::to_string_pretty(&hints)? + "\n").as_bytes())?;
    Ok(Outcome::Passed)
}

fn summaries(analysis: &Analysis, is_exported: impl Fn(&str) -> bool) -> Vec<ModuleSummary> {
    let mut modules = BTreeMap::<_, BTreeSet<_>>::new();
    for row in analysis.derivation.rows("module_summary") {
        let [project, module, role, subject] = std::array::from_fn(|column| Name::from_number(row[column]).as_str());
        if is_exported(project) {
            modules.entry(module).or_default().insert((role, subject));
        }
    }
    let summary = |(name, rows): (&str, BTreeSet<(&str, &str)>)| {
        let with = |wanted| rows.iter().filter(|(role, _)| *role == wanted).map(|(_, it)| (*it).to_owned()).collect();
        ModuleSummary {
            name: name.to_owned(),
            provides: with("provides"),
            requires: with("requires"),
            includes: with("includes"),
        }
    };
    modules.into_iter().map(summary).collect()
}
