//! Writes as plain Kotlin what Koin's compiler plugin does inside the compiler. See `docs/generate.md`.
//!
//! It reads facts, derived facts and descriptions, and never a syntax tree.

mod copy;
mod definitions;
mod edits;
mod folder;
mod imports;
mod knowledge;
pub mod kotlin;
mod ksp;
mod modules;
mod patch;
mod placement;
mod references;

use std::collections::BTreeMap;

use anyhow::bail;

pub use copy::{Selection, SourceCopy};
pub use edits::Edit;
pub use folder::Difference;
pub use patch::{Lines, RewrittenFile, apply};
pub use placement::Folders;

use crate::analysis::{Analysis, Derive, Settings};
use knowledge::Knowledge;

const RELATIONS: [&str; 6] =
    ["injection", "generates", "generated_definition", "generated_include", "generated_bridge", "argument_default"];

/// Each generated file's text, by its relative path.
pub type GeneratedFiles = BTreeMap<String, String>;

/// Makes an analysis derive what the generator reads, besides what it derives already.
pub fn extend(settings: &mut Settings) {
    settings.workspace.generates = true;
    if let Derive::Verdict(named) | Derive::Only(named) = &mut settings.derive {
        named.extend(RELATIONS.map(String::from));
    }
}

/// Makes an analysis derive only what the generator reads.
pub fn prepare(settings: &mut Settings) {
    settings.derive = Derive::Only(Vec::new());
    extend(settings);
}

/// The module bodies. Fails, with every place and reason, if any cannot be written for certain.
pub fn bodies(analysis: &Analysis, folders: Folders) -> anyhow::Result<GeneratedFiles> {
    unless_stopped(analysis, |knowledge| placement::lay_out(knowledge, modules::functions(knowledge), folders))
}

/// The files that use the compiler plugin, as they are without it. Fails as [`bodies`] does.
pub fn rewrites(analysis: &Analysis, lines: Lines) -> anyhow::Result<Vec<RewrittenFile>> {
    unless_stopped(analysis, |knowledge| {
        let files = edits::by_file(knowledge).into_iter();
        files.map(|(file, edits)| patch::apply(&analysis.workspace, file, edits, lines)).collect()
    })
}

fn unless_stopped<T>(analysis: &Analysis, work: impl FnOnce(&Knowledge) -> T) -> anyhow::Result<T> {
    let knowledge = Knowledge::new(analysis);
    let result = work(&knowledge);
    let stops = knowledge.into_stops();
    if !stops.is_empty() {
        bail!("{}\nnothing was written", stops.join("\n"));
    }
    Ok(result)
}
