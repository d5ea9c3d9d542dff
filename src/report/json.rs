//! The verdict as one JSON object on one line.

use std::io::{self, Write};

pub fn write(subject: &super::Subject, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, subject.verdict)?;
    writeln!(out)
}
