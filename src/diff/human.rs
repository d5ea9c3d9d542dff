//! A change for a terminal, with the new findings last, next to the summary.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::wording::{self, Line, Piece, Section};
use super::{Change, Direction};
use crate::analysis::Analysis;
use crate::report::human::write_findings;
use crate::text::printable;
use crate::verdict::Severity;

pub(super) fn write(analysis: &Analysis, change: &Change, out: &mut dyn Write) -> io::Result<()> {
    let fixed = wording::fixed(change);
    let bold = Style::new().bold();
    for Section { title, lines } in wording::sections(change).iter().chain([&fixed]).filter(|it| !it.lines.is_empty()) {
        writeln!(out, "{bold}{title}{bold:#}")?;
        lines.iter().try_for_each(|line| write_line(line, out))?;
        writeln!(out)?;
    }
    write_findings(analysis, &change.new, out)?;

    let style = if change.has_new(Severity::Error) { AnsiColor::Red.on_default().bold() } else { bold };
    let since = printable(&format!("{} ({})", change.base.name, wording::short_commit(change)));
    writeln!(out, "{style}{}{style:#} · since {since}", wording::summary(change))
}

fn write_line(Line { direction, pieces, location }: &Line, out: &mut dyn Write) -> io::Result<()> {
    let (sign, color) = match direction {
        Direction::Added => ('+', AnsiColor::Green),
        Direction::Removed => ('-', AnsiColor::Red),
        Direction::Changed => ('~', AnsiColor::Yellow),
    };
    let (style, bold, dim) = (color.on_default(), Style::new().bold(), Style::new().dimmed());
    write!(out, "  {style}{sign}{style:#} ")?;
    for piece in pieces {
        match piece {
            Piece::Words(words) => write!(out, "{}", printable(words))?,
            Piece::Code(code) => write!(out, "{bold}{}{bold:#}", printable(code))?,
        }
    }
    match location {
        Some(at) => writeln!(out, "\n      {dim}{}:{}{dim:#}", printable(&at.shown_file), at.line),
        None => writeln!(out),
    }
}
