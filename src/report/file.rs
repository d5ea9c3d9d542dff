//! A report that goes to a file, besides the one on standard output.

use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;

use super::{Format, Subject};
use crate::files::write_atomically;

/// Written `FORMAT:FILE`.
#[derive(Clone)]
pub struct ReportFile {
    format: Format,
    path: PathBuf,
}

impl FromStr for ReportFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once(':').filter(|(_, path)| !path.is_empty());
        let file = parts.and_then(|(format, path)| {
            Some(Self { format: ValueEnum::from_str(format, false).ok()?, path: path.into() })
        });
        file.ok_or_else(|| {
            let formats = Format::value_variants().iter().filter_map(ValueEnum::to_possible_value);
            let names: Vec<_> = formats.map(|format| format.get_name().to_owned()).collect();
            format!("write FORMAT:FILE, as in sarif:koinlint.sarif; the formats are {}", names.join(", "))
        })
    }
}

impl ReportFile {
    pub fn write(&self, subject: &Subject) -> anyhow::Result<()> {
        let mut out = anstream::StripStream::new(Vec::new());
        self.format.write(subject, &mut out)?;
        write_atomically(&self.path, &out.into_inner())
    }
}
