//! The log of what was found, for `-v` and `-vv`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use extractor::Name;

use super::printable;
use crate::analysis::Analysis;
use crate::verdict::Places;

/// Each relation that is logged: the least verbosity that shows it, its word, and the columns of its id and subject.
pub const LOGGED: [(&str, u8, &str, usize, usize); 3] =
    [("written_module", 1, "module", 0, 1), ("provides", 1, "provides", 0, 1), ("requires", 2, "requires", 1, 2)];

pub fn write(analysis: &Analysis, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let places = Places::new(analysis);
    for project in analysis.workspace.layout().projects.iter().filter(|_| verbosity > 1) {
        writeln!(out, "{}", printable(&format!("project {}: {}", project.name, project.evidence.join(" "))))?;
    }
    let mut lines = BTreeSet::new();
    for (relation, _, words, id, subject) in LOGGED.into_iter().filter(|(_, least, ..)| verbosity >= *least) {
        for row in analysis.derivation.rows(relation) {
            let location = places.location(Name::from_number(row[id]));
            lines.extend(location.map(|at| (at.shown_file, at.line, words, Name::from_number(row[subject]).as_str())));
        }
    }
    for (file, line, words, subject) in lines {
        writeln!(out, "{}", printable(&format!("{file}:{line}: {words} {subject}")))?;
    }
    Ok(())
}
