//! A finding as data. Each format is a small renderer of it.

pub mod excerpt;
mod names;

use std::fmt;
use std::ops::Range;

use extractor::syntax::Span;
use serde::Serialize;

pub use names::{ROOT_PROJECT, list_applications, readable_key, split_key, split_variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Note, Self::Warning, Self::Error].into_iter().find(|severity| severity.name() == name)
    }
}

/// A place, cut to its first line. Lines and columns start at 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    /// Relative to the root, with `/`. The analysis knows the file by this.
    #[serde(skip)]
    pub file: String,
    /// Relative to the folder that was asked for, which may lie below the root.
    #[serde(rename = "file")]
    pub shown_file: String,
    pub line: u32,
    pub column: u32,
    /// The column after the last character.
    pub end_column: u32,
    #[serde(skip)]
    pub bytes: Range<usize>,
}

/// The first line starts after a byte order mark.
pub fn starts_of_lines(text: &str) -> Vec<usize> {
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    [first].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1)).collect()
}

impl Location {
    /// `starts` are the text's [`starts_of_lines`].
    pub fn in_text(file: &str, shown_file: String, text: &str, starts: &[usize], span: Span) -> Self {
        let start = text.floor_char_boundary(span.start as usize).max(starts[0]);
        let whole = &text[start..text.floor_char_boundary(span.end as usize).max(start)];
        let first_line = whole.lines().next().unwrap_or_default();
        let line = starts.partition_point(|&line_start| line_start <= start);
        let column = text[starts[line - 1]..start].chars().count() as u32 + 1;
        let end_column = column + first_line.chars().count() as u32;
        Self {
            file: file.to_owned(),
            shown_file,
            line: line as u32,
            column,
            end_column,
            bytes: start..start + first_line.len(),
        }
    }

    /// For a finding about something that stands in no file.
    pub fn nowhere() -> Self {
        Self { file: ".".to_owned(), shown_file: ".".to_owned(), line: 1, column: 1, end_column: 1, bytes: 0..0 }
    }

    pub fn order(&self) -> (&str, u32, u32, u32) {
        (&self.file, self.line, self.column, self.end_column)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.shown_file, self.line, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub check: String,
    pub severity: Severity,
    pub message: String,
    /// Fully qualified, without type arguments.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub qualifier: Option<String>,
    #[serde(flatten)]
    pub location: Location,
    /// The text at the location.
    pub label: Option<String>,
    pub related: Vec<Related>,
    pub chain: Option<Route>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub applications: Vec<String>,
    pub fingerprint: String,
}

impl AsRef<Self> for Finding {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Finding {
    /// Whether it is about one of these applications, or about none in particular.
    pub fn concerns(&self, applications: &[&str]) -> bool {
        self.applications.is_empty() || self.applications.iter().any(|own| applications.contains(&own.as_str()))
    }

    /// The message and what is said below it, for formats that show no code.
    pub fn explanation(&self) -> Vec<String> {
        let mut lines = vec![self.message.clone()];
        lines.extend(self.chain.iter().map(|route| format!("{}: {}", route.title, route.abridged())));
        if self.applications.iter().any(|name| name != ROOT_PROJECT) {
            lines.push(format!("In: {}", list_applications(&self.applications)));
        }
        lines.extend(self.notes.iter().map(|note| format!("Note: {note}")));
        lines.extend(self.help.iter().map(|help| format!("Help: {help}")));
        lines
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
    #[serde(skip)]
    pub role: Role,
}

/// Why a place is related, for formats that have no room for all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Detail,
    /// What many findings go back to, such as a module that is not loaded.
    Cause,
    /// The parameter that the finding's lookup fills.
    Parameter,
    /// A step of the chain.
    Step,
}

/// The way to a finding, as the names along it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Route {
    pub title: String,
    pub names: Vec<String>,
    /// How many names in the middle are left out.
    pub hidden: usize,
}

impl Route {
    /// On one line. A long way is shown by its two ends.
    pub fn abridged(&self) -> String {
        const END: usize = 6;
        let names = &self.names;
        match names.len().checked_sub(2 * END) {
            Some(middle @ 2..) => {
                let (first, last) = (names[..END].join(" → "), names[END + middle..].join(" → "));
                format!("{first} → ({} more) → {last}", middle + self.hidden)
            }
            _ => names.join(" → "),
        }
    }
}
