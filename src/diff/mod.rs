//! What a change does to the graph. See `docs/diff.md`.
//!
//! The base revision is analysed, and the working tree is then one edit to that analysis. A [`Snapshot`] is taken on
//! either side of the edit, and the [`Change`] between them is plain data, which each format renders.

mod base;
mod change;
mod compare;
mod findings;
mod git;
mod html;
mod human;
mod markdown;
mod matching;
mod overlay;
mod picture;
mod snapshot;
mod wording;

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;

use crate::analysis::{Analysis, Derive, Reading, Root, Settings};
use crate::checks::Rules;
use crate::graph;
use crate::verdict::Verdict;
pub use change::*;
pub use git::Revision;
pub use snapshot::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Human,
    /// For a pull request's comment, with a Mermaid picture
    Markdown,
    /// One object on one line
    Json,
    /// The graph's viewer, with the change marked
    Html,
}

impl Format {
    /// Makes an analysis derive what a snapshot and this format read.
    pub fn prepare(self, settings: &mut Settings) {
        prepare(settings);
        if let (Self::Html, Derive::Verdict(named)) = (self, &mut settings.derive) {
            named.extend(graph::RELATIONS.map(|relation| relation.name().to_owned()));
            settings.workspace.details = true;
        }
    }

    /// The analysis is that of the working tree.
    pub fn write(self, analysis: &Analysis, change: &Change, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Human => human::write(analysis, change, out),
            Self::Markdown => markdown::write(change, out),
            Self::Html => html::write(analysis, change, out),
            Self::Json => writeln!(out, "{}", serde_json::to_string(change)?),
        }
    }
}

/// Makes an analysis derive a verdict, and what a snapshot reads.
pub fn prepare(settings: &mut Settings) {
    let relations = snapshot::RELATIONS.map(|relation| relation.name().to_owned());
    match &mut settings.derive {
        Derive::Verdict(named) => named.extend(relations),
        other => *other = Derive::Verdict(relations.into()),
    }
}

/// Analyses the working tree by way of a revision, with the same settings. Gives the snapshot of that revision too.
pub fn analyse(root: &Root, revision: &Revision, settings: Settings) -> anyhow::Result<(Analysis, Snapshot)> {
    let mut edit = Ok(Vec::new());
    let read = || match base::read(root, revision) {
        Ok((reading, changes)) => {
            edit = Ok(changes);
            reading
        }
        Err(error) => {
            edit = Err(error);
            Reading::default()
        }
    };
    let rules = |settings: &Settings| Rules::load(&settings.rule_folders).map(Arc::new);
    let mut analysis = Analysis::start(settings, rules, read)?;
    let edit = edit?;

    let verdict = Verdict::of_earlier_sources(&analysis).with_context(|| format!("cannot check {}", revision.name))?;
    let base = Snapshot::of(&analysis, verdict);
    analysis.update(edit)?;
    Ok((analysis, base))
}
