//! One line for each finding, as compilers print them and editors read them.

use std::io::{self, Write};

use super::{Subject, printable};
use crate::verdict::Finding;

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    subject.verdict.findings.iter().try_for_each(|finding| writeln!(out, "{}", line(finding)))
}

pub fn line(Finding { location, severity, check, message, .. }: &Finding) -> String {
    printable(&format!("{location}: {}[{check}]: {message}", severity.name()))
}
