//! The log of what was found, for `-v` and `-vv`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::printable;
use crate::analysis::Analysis;
use crate::rows::Relation;
use crate::verdict::Places;

/// What the log reads.
pub const RELATIONS: [Relation; 3] = [Relation::WrittenModule, Relation::Provides, Relation::Requires];

pub fn write(analysis: &Analysis, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let places = Places::new(analysis);
    for project in analysis.workspace.layout().projects.iter().filter(|_| verbosity > 1) {
        writeln!(out, "{}", printable(&format!("project {}: {}", project.name, project.evidence.join(" "))))?;
    }
    if verbosity == 0 {
        return Ok(());
    }
    let db = analysis.db();
    let modules = db.written_module().iter().map(|row| (row.name, "module", row.kotlin_name));
    let definitions = db.provides().iter().map(|row| (row.definition, "provides", row.key));
    let lookups = db.requires().iter().filter(|_| verbosity > 1).map(|row| (row.lookup, "requires", row.key));
    let lines: BTreeSet<_> = (modules.chain(definitions).chain(lookups))
        .filter_map(|(id, words, subject)| {
            places.location(id).map(|at| (at.shown_file, at.line, words, subject.as_str()))
        })
        .collect();
    for (file, line, words, subject) in lines {
        writeln!(out, "{}", printable(&format!("{file}:{line}: {words} {subject}")))?;
    }
    Ok(())
}
