//! A verdict in each format. A format is one file with a `write` function, and one line in `formats!`.

mod checkstyle;
mod file;
pub mod found;
mod github;
mod gitlab;
pub mod html;
pub mod human;
mod json;
mod sarif;
mod shared_cause;
pub mod short;
pub mod timings;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::Analysis;
pub use crate::checks::{RuleMistakes, rule_mistakes};
use crate::verdict::{Location, Verdict};
pub use file::ReportFile;

pub use crate::text::{counted, printable, with_commas};

/// All that a format may draw on.
pub struct Subject<'a> {
    pub analysis: &'a Analysis,
    pub verdict: &'a Verdict,
    pub elapsed: Duration,
    pub list_unknown: bool,
}

impl Subject<'_> {
    /// Gives a file's path as code hosts want it: from the root of its repository.
    fn paths_in_repository(&self) -> impl Fn(&Location) -> String {
        let root = &self.analysis.settings.folder;
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let base = repository.map_or_else(working_folder, Path::to_owned);
        let prefix = way_down(&base, root).unwrap_or_default();
        move |location| format!("{prefix}{}", location.file)
    }

    /// A file's path from the working folder if it is below that, and else from the checked folder.
    fn path_from_working_folder(&self, location: &Location) -> String {
        let settings = &self.analysis.settings;
        way_down(&working_folder(), &settings.folder.join(&settings.filter.folder)).unwrap_or_default()
            + &location.shown_file
    }
}

fn working_folder() -> PathBuf {
    std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default()
}

/// The folders from one to another below it, each followed by `/`.
fn way_down(above: &Path, below: &Path) -> Option<String> {
    let way = below.strip_prefix(above).ok().filter(|way| way.is_relative())?;
    Some(way.iter().map(|folder| folder.to_string_lossy() + "/").collect())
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
    /// One line for each finding
    Short => short,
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
