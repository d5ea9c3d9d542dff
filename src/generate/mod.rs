//! Writes as plain Kotlin what Koin's compiler plugin does inside the compiler. See `docs/generate.md`.
//!
//! It reads facts, derived facts and descriptions, and never a syntax tree.

mod context;
mod copy;
mod definitions;
mod edits;
mod folder;
mod gradle;
mod imports;
pub mod kotlin;
mod ksp;
mod modules;
mod patch;
mod placement;
mod references;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use context::{Context, Problem};
use extractor::build::ProjectId;

use crate::analysis::{Analysis, Derive, Settings};
use crate::rows::Relation;
pub use copy::{Selection, SourceCopy};
pub use edits::Edit;
pub use folder::Difference;
pub use gradle::write_for_gradle;
pub use patch::{Lines, RewrittenFile, apply, ensure_parses};
pub use placement::Folders;

const RELATIONS: [Relation; 6] = [
    Relation::Injection,
    Relation::Generates,
    Relation::GeneratedDefinition,
    Relation::GeneratedInclude,
    Relation::GeneratedBridge,
    Relation::ArgumentDefault,
];

/// Each generated file's text, by its relative path.
pub type GeneratedFiles = BTreeMap<String, String>;

/// Makes an analysis derive only what the generator reads.
pub fn prepare(settings: &mut Settings) {
    settings.workspace.generates = true;
    settings.derive = Derive::Only(RELATIONS.map(|it| it.name().to_owned()).into());
}

/// The module bodies. Fails, with every place and reason, if any cannot be written for certain.
pub fn bodies(analysis: &Analysis, folders: Folders) -> anyhow::Result<GeneratedFiles> {
    let (files, problems) =
        attempt(analysis, |context| placement::lay_out(context, modules::functions(context), folders));
    ensure_none(problems.iter())?;
    files.iter().try_for_each(|(path, text)| ensure_parses(path, "", text))?;
    Ok(files)
}

/// The files that use the compiler plugin, as they are without it: all, or one project's. Fails as [`bodies`] does.
pub fn rewrites(analysis: &Analysis, lines: Lines, project: Option<&str>) -> anyhow::Result<Vec<RewrittenFile>> {
    let workspace = &analysis.workspace;
    let folder = |id: ProjectId| &workspace.layout().projects[id.0 as usize].folder;
    let named = workspace.layout().projects.iter().find(|it| Some(it.name.as_str()) == project);
    let is_wanted = |path: &str| named.is_none_or(|it| project_of(analysis, path).map(folder) == Some(&it.folder));
    let (edits, problems) = attempt(analysis, edits::by_file);
    ensure_none(problems.iter().filter(|problem| is_wanted(&problem.file)))?;
    let files = edits.into_iter().filter(|(file, _)| is_wanted(workspace.path(*file)));
    let files: Vec<_> = files.map(|(file, edits)| patch::apply(workspace, file, edits, lines)).collect();
    files.iter().try_for_each(|file| ensure_parses(&file.path, &file.before, &file.after))?;
    Ok(files)
}

fn project_of(analysis: &Analysis, path: &str) -> Option<ProjectId> {
    let layout = analysis.workspace.layout();
    layout.source_set_of(path).map(|set| layout.source_sets[set.0 as usize].project)
}

fn attempt<T>(analysis: &Analysis, work: impl FnOnce(&Context) -> T) -> (T, BTreeSet<Problem>) {
    let context = Context::new(analysis);
    (work(&context), context.into_problems())
}

fn ensure_none<'a>(problems: impl Iterator<Item = &'a Problem>) -> anyhow::Result<()> {
    let lines: String = problems.map(|problem| format!("{problem}\n")).collect();
    if !lines.is_empty() {
        bail!("{lines}nothing was written");
    }
    Ok(())
}
