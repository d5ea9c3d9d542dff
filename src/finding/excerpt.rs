//! Source excerpts with labels. They always hold colours, which the output stream drops where they are unwanted.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use anstyle::AnsiColor;
use ariadne::{Color, Label, Report, ReportKind, Source};
use rustc_hash::FxHashMap;

use super::Severity;
use crate::text::printable;

pub struct Excerpt<'a> {
    pub severity: Severity,
    /// `error[missing-binding]`.
    pub heading: String,
    pub message: &'a str,
    pub marks: Vec<Mark<'a>>,
    /// Lines under the code, each with its title.
    pub footer: Vec<(&'a str, String)>,
}

pub struct Mark<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub message: &'a str,
    pub is_primary: bool,
}

/// The files that excerpts have shown so far.
#[derive(Default)]
pub struct Excerpts<'a>(FxHashMap<&'a str, Source>);

impl<'a> ariadne::Cache<&'a str> for Excerpts<'a> {
    type Storage = String;

    fn fetch(&mut self, file: &&'a str) -> Result<&Source, impl fmt::Debug> {
        self.0.get(file).ok_or("its text was not given")
    }

    fn display<'b>(&self, file: &'b &'a str) -> Option<impl fmt::Display + 'b> {
        Some(printable(file))
    }
}

impl<'a> Excerpts<'a> {
    pub fn write(&mut self, excerpt: &Excerpt<'a>, out: &mut dyn Write) -> io::Result<()> {
        let color = match excerpt.severity {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
            Severity::Note => Color::Cyan,
        };
        let spans: Vec<_> = excerpt.marks.iter().map(|mark| self.span(mark)).collect();
        let labels = excerpt.marks.iter().zip(&spans).zip(0..).map(|((mark, span), order)| {
            let label = Label::new(span.clone()).with_message(printable(mark.message)).with_order(order);
            label.with_color(if mark.is_primary { color } else { Color::Blue })
        });
        let primary = excerpt.marks.iter().position(|mark| mark.is_primary);
        let mut drawing = Vec::new();
        Report::build(ReportKind::Custom(&excerpt.heading, color), primary.map_or(("", 0..0), |at| spans[at].clone()))
            .with_message(printable(excerpt.message))
            .with_labels(labels)
            .finish()
            .write(&mut *self, &mut drawing)?;
        write_with_footer(&String::from_utf8_lossy(&drawing), &excerpt.footer, out)
    }

    /// In characters, which `printable` keeps.
    fn span(&mut self, mark: &Mark<'a>) -> (&'a str, Range<usize>) {
        let lines = || mark.text.split('\n').map(printable_line).collect::<Vec<_>>().join("\n") + "\n";
        self.0.entry(mark.file).or_insert_with(|| Source::from(lines()));
        let characters = |end| mark.text[..mark.text.floor_char_boundary(end)].chars().count();
        (mark.file, characters(mark.bytes.start)..characters(mark.bytes.end))
    }
}

/// ariadne can title a line only `Note` or `Help`, so the footer is put in before its closing corner.
fn write_with_footer(drawing: &str, footer: &[(&str, String)], out: &mut dyn Write) -> io::Result<()> {
    let (body, corner) = drawing.trim_end().rsplit_once('\n').unwrap_or((drawing.trim_end(), "───╯"));
    let (margin, title_style) = (anstyle::Ansi256Color(246).on_default(), AnsiColor::Green.on_default());
    let indent = corner.matches('─').count();
    writeln!(out, "{body}")?;
    for (title, text) in footer {
        writeln!(out, "{:indent$}{margin}│{margin:#} {title_style}{title}{title_style:#}: {}", "", printable(text))?;
    }
    writeln!(out, "{corner}")
}

fn printable_line(line: &str) -> String {
    line.strip_suffix('\r').map_or_else(|| printable(line), |line| printable(line) + "\r")
}
