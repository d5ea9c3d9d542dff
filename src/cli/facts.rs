//! `koinlint facts`.

use std::path::{Path, PathBuf};

use datalog::{Column, Origin, Row};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, Target};
use crate::analysis::{Analysis, Derive};
use crate::files::write_atomically;
use crate::report::{tab_separated, tsv_cell};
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
    relations.par_iter().with_max_len(4).try_for_each(|&(id, relation)| {
        // A custom file's relations may have any other's names.
        let source = Some(relation.span.source).filter(|&source| program.is_guest(source));
        let stem = source.and_then(|source| Path::new(&program.source(source).name).file_stem());
        let prefix = stem.map(|stem| format!("{}.", stem.display())).unwrap_or_default();
        let text = sorted_table(&relation.columns, analysis.derivation.engine.rows(id).copied().collect());
        write_atomically(&arguments.out.join(format!("{prefix}{}.facts", relation.name)), text.as_bytes())
    })?;
    write_atomically(&arguments.out.join("places.tsv"), place_table(&analysis).as_bytes())?;
    Ok(Outcome::Passed)
}

/// Ids are long and recur, so each is spelled and compared once, and rows are sorted by the ranks of their cells.
fn sorted_table(columns: &[Column], mut rows: Vec<Row>) -> String {
    let dictionary = |(at, column): (usize, &Column)| {
        let values: FxHashSet<_> = rows.iter().map(|row| row[at]).collect();
        let mut cells: Vec<_> = values.into_iter().map(|value| (tsv_cell(full_text(column, value)), value)).collect();
        cells.sort_unstable();
        let ranks: FxHashMap<_, _> = cells.iter().map(|(_, value)| *value).zip(0..).collect();
        (cells, ranks)
    };
    let (cells, ranks): (Vec<_>, Vec<_>) = columns.iter().enumerate().map(dictionary).unzip();
    for row in &mut rows {
        *row = row.iter().zip(&ranks).map(|(value, ranks)| ranks[value]).collect();
    }
    rows.sort_unstable();
    let mut text = String::new();
    for row in rows {
        for (at, &rank) in row.iter().enumerate() {
            text.extend([if at == 0 { "" } else { "\t" }, &cells[at][rank as usize].0]);
        }
        text.push('\n');
    }
    text
}

fn place_table(analysis: &Analysis) -> String {
    let (workspace, places) = (&analysis.workspace, Places::new(analysis));
    let descriptions = workspace.production_files().flat_map(|file| workspace.descriptions_in(file));
    let lines = descriptions.map(|description| {
        let (id, label, at) =
            (description.id.to_string(), description.label.to_string(), places.locate(description.place));
        tab_separated([id, at.file, at.line.to_string(), at.column.to_string(), label].into_iter())
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_unstable();
    lines.concat()
}
