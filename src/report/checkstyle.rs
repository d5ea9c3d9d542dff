//! Checkstyle's XML, which most CI servers and review bots read.

use std::io::{self, Write};

use super::Subject;
use super::html::escape;
use crate::verdict::Severity;

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<checkstyle version=\"4.3\">")?;
    for findings in subject.verdict.findings.chunk_by(|a, b| a.location.file == b.location.file) {
        writeln!(out, "  <file name=\"{}\">", escape(&subject.path_from_working_folder(&findings[0].location)))?;
        for finding in findings {
            writeln!(
                out,
                "    <error line=\"{}\" column=\"{}\" severity=\"{}\" message=\"{}\" source=\"koinlint.{}\"/>",
                finding.location.line,
                finding.location.column,
                if finding.severity == Severity::Note { "info" } else { finding.severity.name() },
                escape(&finding.explanation().join("\n")),
                escape(&finding.check),
            )?;
        }
        writeln!(out, "  </file>")?;
    }
    writeln!(out, "</checkstyle>")
}
