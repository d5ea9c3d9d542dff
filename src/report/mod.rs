//! A verdict in each format. A format is one file with a `write` function, and one line in `formats!`.

mod checkstyle;
mod file;
pub mod found;
mod github;
mod gitlab;
pub mod html;
pub mod human;
mod json;
mod mistakes;
mod sarif;
mod snippet;
pub mod timings;

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

pub use file::ReportFile;
pub use mistakes::{RuleMistakes, rule_mistakes};
pub use snippet::printable;

use crate::analysis::Analysis;
use crate::verdict::{Location, Verdict};

/// All that a format may draw on.
pub struct Subject<'a> {
    pub analysis: &'a Analysis,
    pub verdict: &'a Verdict,
    pub elapsed: Duration,
    pub list_unknown: bool,
}

impl Subject<'_> {
    /// A file as CI servers want it: from the working folder if it is below that, which is where they check out.
    fn path(&self, location: &Location) -> String {
        let working = std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let below = self.analysis.settings.folder.strip_prefix(working).ok().filter(|below| below.is_relative());
        let folders = below.into_iter().flatten().map(|folder| folder.to_string_lossy() + "/");
        folders.collect::<String>() + &location.file
    }
}

macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident => $module:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
        pub enum Format {
            $($(#[$doc])* $variant,)*
        }

        impl Format {
            pub fn write(self, subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
                match self {
                    $(Self::$variant => $module::write(subject, out),)*
                }
            }
        }
    };
}

formats! {
    /// Source excerpts, grouped by cause
    Human => human,
    /// One object on one line
    Json => json,
    /// SARIF 2.1.0, for code scanning
    Sarif => sarif,
    /// Checkstyle's XML
    Checkstyle => checkstyle,
    /// Annotations in GitHub Actions
    Github => github,
    /// GitLab's code quality report
    Gitlab => gitlab,
    /// One page that works offline
    Html => html,
}

/// One line of TSV.
pub fn tab_separated(cells: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for (column, cell) in cells.enumerate() {
        line.extend([if column == 0 { "" } else { "\t" }, &tsv_cell(cell.as_ref().into())]);
    }
    line + "\n"
}

/// With tabs, line breaks and backslashes escaped.
pub fn tsv_cell(text: Cow<str>) -> Cow<str> {
    match text.bytes().fold(false, |is_odd, byte| is_odd | (byte == b'\\') | byte.is_ascii_control()) {
        true => text.replace('\\', "\\\\").replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r").into(),
        false => text,
    }
}

/// `1 error`, `1,868 lookups`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", with_commas(count)),
        _ => format!("{} {noun}s", with_commas(count)),
    }
}

pub fn with_commas(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
