//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Subject, printable};
use crate::verdict::{Location, Severity};

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let path = subject.paths_in_repository();
    for finding in &subject.verdict.findings {
        let Location { line, column, end_column, .. } = finding.location;
        writeln!(
            out,
            "::{} file={},line={line},endLine={line},col={column},endColumn={end_column},title={}::{}",
            if finding.severity == Severity::Note { "notice" } else { finding.severity.name() },
            property(&path(&finding.location)),
            property(&finding.check),
            data(&finding.explanation().join("\n")),
        )?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
