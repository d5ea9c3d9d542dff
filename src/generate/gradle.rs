//! What the Gradle plugin asks for: all that can be generated, and the problems, so that each fails only its project.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use anyhow::Context as _;
use extractor::Place;
use serde::Serialize;

use super::context::Problem;
use super::{Folders, Lines, attempt, edits, modules, patch, placement, project_of};
use crate::analysis::Analysis;
use crate::files::write_atomically;
use crate::verdict::Places;

/// `report.json`. A project goes by its folder.
#[derive(Serialize)]
struct Report<'a> {
    projects: BTreeSet<&'a str>,
    problems: Vec<Entry<'a>>,
    /// The places that differ in `copies`.
    rewrites: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    problem: Problem,
    /// The other projects whose generated code may be wrong because of it.
    dependents: Vec<&'a str>,
}

/// Writes `bodies` as `generate` does, `copies` as `rewrite --changed-only` does, and `report.json`.
pub fn write_for_gradle(analysis: &Analysis, folder: &Path) -> anyhow::Result<()> {
    let (workspace, places) = (&analysis.workspace, Places::new(analysis));
    let (bodies, of_bodies) =
        attempt(analysis, |context| placement::lay_out(context, modules::functions(context), Folders::Conventional));
    let (edits, mut of_edits) = attempt(analysis, edits::by_file);
    for file in workspace.unlinked_plugin_users() {
        let message = "this file needs Koin's compiler plugin, and koinlint finds no source set for it".to_owned();
        of_edits.insert(Problem { file: file.to_owned(), line: 1, column: 1, message });
    }

    let alone = |problem| Entry { problem, dependents: Vec::new() };
    let edited = edits.iter().flat_map(|(&file, edits)| edits.iter().map(move |edit| Place { file, span: edit.span }));
    let rewrites = edited.map(|place| Problem::new(Some(places.locate(place)), "this needs Koin's compiler plugin"));
    let shared = of_bodies.into_iter().map(|problem| Entry { dependents: dependents(analysis, &problem), problem });
    let report = Report {
        projects: workspace.layout().projects.iter().map(|project| project.folder.as_str()).collect(),
        problems: shared.chain(of_edits.into_iter().map(alone)).collect(),
        rewrites: rewrites.map(alone).collect(),
    };

    let copies = edits.into_iter().map(|(file, edits)| patch::apply(workspace, file, edits, Lines::Kept));
    replace_folder(&folder.join("bodies"), bodies.into_iter())?;
    replace_folder(&folder.join("copies"), copies.map(|file| (file.path, file.after)))?;
    write_atomically(&folder.join("report.json"), &serde_json::to_vec(&report)?)
}

fn dependents<'a>(analysis: &'a Analysis, problem: &Problem) -> Vec<&'a str> {
    let (projects, owner) = (&analysis.workspace.layout().projects, project_of(analysis, &problem.file));
    let own_folder = owner.map(|id| &projects[id.0 as usize].folder);
    let others = projects.iter().filter(|it| Some(&it.folder) != own_folder);
    others.filter(|it| owner.is_none_or(|id| it.sees.contains(&id))).map(|it| it.folder.as_str()).collect()
}

fn replace_folder(folder: &Path, mut files: impl Iterator<Item = (String, String)>) -> anyhow::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", folder.display()))
        }
        _ => files.try_for_each(|(path, text)| write_atomically(&folder.join(path), text.as_bytes())),
    }
}
