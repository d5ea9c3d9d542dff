//! `koinlint facts`.

use std::path::{Path, PathBuf};

use datalog::Origin;
use rayon::prelude::*;

use super::{Outcome, Target};
use crate::analysis::{Analysis, Derive};
use crate::files::write_atomically;
use crate::report::tab_separated;
use crate::verdict::{Places, full_text};

/// Write each relation as tab-separated <relation>.facts, and where each id stands as places.tsv
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let analysis = arguments.target.analyse(|settings| settings.derive = Derive::Everything)?;
    let program = &analysis.rules().program;
    let relations: Vec<_> = program.relations().filter(|(_, relation)| relation.origin == Origin::Declared).collect();
    relations.par_iter().try_for_each(|&(id, relation)| {
        let rows = analysis.derivation.engine.rows(id).map(|row| {
            tab_separated(relation.columns.iter().zip(&**row).map(|(column, &value)| full_text(column, value)))
        });
        // A custom file's relations may have any other's names.
        let source = Some(relation.span.source).filter(|&source| program.is_guest(source));
        let stem = source.and_then(|source| Path::new(&program.source(source).name).file_stem());
        let prefix = stem.map(|stem| format!("{}.", stem.display())).unwrap_or_default();
        write_sorted(&arguments.out.join(format!("{prefix}{}.facts", relation.name)), rows.collect())
    })?;
    write_sorted(&arguments.out.join("places.tsv"), place_lines(&analysis))?;
    Ok(Outcome::Passed)
}

fn place_lines(analysis: &Analysis) -> Vec<String> {
    let (workspace, places) = (&analysis.workspace, Places::new(analysis));
    let descriptions = workspace.production_files().flat_map(|file| workspace.descriptions_in(file));
    let lines = descriptions.map(|description| {
        let (id, label, at) =
            (description.id.to_string(), description.label.to_string(), places.locate(description.place));
        tab_separated([id, at.file, at.line.to_string(), at.column.to_string(), label].into_iter())
    });
    lines.collect()
}

fn write_sorted(path: &Path, mut lines: Vec<String>) -> anyhow::Result<()> {
    lines.sort_unstable();
    write_atomically(path, lines.concat().as_bytes())
}
