//! `koinlint hints`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use datalog::ColumnType;
use extractor::build::ProjectId;
use extractor::hints::{HintFile, ModuleSummary};
use extractor::{FileChange, Name};

use super::{Outcome, Target};
use crate::analysis::{Analysis, Derive};
use crate::files::write_atomically;
use crate::rows::Relation;

/// Export what a library's modules provide, require and include, for its users' --classpath
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The file to write. In a JAR it belongs in META-INF/koinlint/ and ends in .json
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Arguments { target, out }: Arguments) -> anyhow::Result<Outcome> {
    let derive = Derive::Only(vec![Relation::ModuleSummary.name().to_owned()]);
    let mut analysis = target.confined().analyse(|settings| settings.derive = derive)?;
    let mut hints = export(&analysis)?;
    hints.modules = summaries(&analysis, |project| hints.has_project(project));

    // What an application does with a library must not decide what the library gives away.
    let consumers = consumer_files(&analysis);
    if !consumers.is_empty() {
        analysis.update(consumers)?;
        hints.replace_projects(export(&analysis)?);
    }
    write_atomically(&out, (serde_json::to_string_pretty(&hints)? + "\n").as_bytes())?;
    Ok(Outcome::Passed)
}

fn export(analysis: &Analysis) -> anyhow::Result<HintFile> {
    let mut texts = BTreeSet::new();
    for (id, relation) in analysis.rules().program.relations().filter(|(_, relation)| relation.is_input) {
        for (index, _) in relation.columns.iter().enumerate().filter(|(_, column)| column.kind != ColumnType::Number) {
            texts.extend(analysis.derivation.engine.rows(id).map(|row| Name::from_number(row[index]).as_str()));
        }
    }
    let hints = analysis.export_hints(&Vec::from_iter(texts).join("\n"));
    analysis.ensure_whole().map(|()| hints)
}

/// The removal of all that `--project` does not depend on, or else of the applications that use other projects.
fn consumer_files(analysis: &Analysis) -> Vec<FileChange> {
    let (workspace, layout) = (&analysis.workspace, analysis.workspace.layout());
    let named = layout.projects.iter().find(|it| Some(it.name.as_str()) == analysis.settings.filter.project.as_deref());
    let starters = workspace.applications().iter().map(|it| layout.compilations[it.compilation.0 as usize].project);
    let is_top = |id: &ProjectId| layout.projects.iter().filter(|it| it.sees.contains(id)).count() == 1;
    let applications: BTreeSet<_> =
        starters.filter(|id| is_top(id) && layout.projects[id.0 as usize].sees.len() > 1).collect();
    let is_consumer = |id: ProjectId| match named {
        Some(library) => !library.sees.contains(&id),
        None => applications.contains(&id) || layout.projects[id.0 as usize].supports_tests,
    };
    let project_of = |path| layout.source_set_of(path).map(|set| layout.source_sets[set.0 as usize].project);
    let paths = workspace.production_files().map(|file| workspace.path(file));
    let (removed, kept): (Vec<_>, Vec<_>) = paths.partition(|path| project_of(path).is_some_and(is_consumer));
    let removed = removed.into_iter().filter(|_| kept.iter().any(|path| path.ends_with(".kt")));
    removed.map(|path| FileChange { path: path.to_owned(), text: None }).collect()
}

fn summaries(analysis: &Analysis, is_exported: impl Fn(&str) -> bool) -> Vec<ModuleSummary> {
    let mut modules = BTreeMap::<_, BTreeSet<_>>::new();
    for row in analysis.db().module_summary().iter() {
        let [project, module, role, subject] = [row.project, row.kotlin_name, row.role, row.subject].map(Name::as_str);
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
