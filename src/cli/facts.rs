//! `koinlint facts`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Outcome, Target};
use crate::analysis::{Analysis, Derive};
use crate::checks::Form;
use crate::files::write_atomically;
use crate::verdict::Places;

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
    let relations: Vec<_> = analysis.rules().program.relations().collect();
    relations.par_iter().try_for_each(|&(id, relation)| {
        let places = Places::new(&analysis);
        let rows = analysis.derivation.engine.rows(id).map(|row| {
            line(relation.columns.iter().zip(row.iter()).map(|(column, &value)| places.show(column, value, Form::Full)))
        });
        write_sorted(&arguments.out.join(format!("{}.facts", relation.name)), rows.collect())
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
        line([id, at.file, at.line.to_string(), at.column.to_string(), label].into_iter())
    });
    lines.collect()
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let escape = |cell: String| match cell.contains(['\\', '\t', '\n', '\r']) {
        true => cell.replace('\\', "\\\\").replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r"),
        false => cell,
    };
    cells.map(escape).collect::<Vec<_>>().join("\t") + "\n"
}

fn write_sorted(path: &Path, mut lines: Vec<String>) -> anyhow::Result<()> {
    lines.sort_unstable();
    write_atomically(path, lines.concat().as_bytes())
}
