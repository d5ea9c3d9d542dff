//! A change as a pull request's comment. It stays under GitHub's limit of 65,536 characters.

use std::io::{self, Write};

use super::wording::{self, Line, Piece, Section};
use super::{Change, Direction, picture};
use crate::text::{counted, printable};
use crate::verdict::{Finding, list_applications};

/// Lets a bot find its earlier comment.
const MARKER: &str = "<!-- koinlint diff -->";
const LINES_OF_A_SECTION: usize = 25;
/// Eight sections and a picture must fit.
const BYTES_OF_A_SECTION: usize = 6_500;
const CHARACTERS_OF_A_NAME: usize = 160;

pub(super) fn write(change: &Change, out: &mut dyn Write) -> io::Result<()> {
    let since = format!("{} ({})", code(&change.base.name), wording::short_commit(change));
    writeln!(out, "{MARKER}\n### Koin graph\n\n{}, since {since}.", wording::summary(change))?;

    let findings = |title, direction, findings: &[Finding]| Section {
        title,
        lines: findings.iter().map(|it| finding(direction, it)).collect(),
    };
    let (new, fixed) =
        (findings("New findings", Direction::Added, &change.new), findings("Fixed", Direction::Removed, &change.fixed));
    for section in [new].into_iter().chain(wording::sections(change)).chain([fixed]).filter(|it| !it.lines.is_empty()) {
        write_section(&section, out)?;
    }
    match picture::mermaid(change) {
        Some(picture) => writeln!(out, "\n```mermaid\n{picture}```"),
        None => Ok(()),
    }
}

/// A message marks names with backticks, so every second piece of it is one.
fn finding(direction: Direction, finding: &Finding) -> Line {
    let mut pieces = vec![
        Piece::Words(format!("{} ", finding.severity.name())),
        Piece::Code(finding.check.clone()),
        Piece::Words(": ".into()),
    ];
    let kinds = [Piece::Words, Piece::Code].into_iter().cycle();
    pieces.extend(finding.message.split('`').zip(kinds).map(|(text, piece)| piece(text.to_owned())));
    if finding.applications.iter().any(|name| name != ":") {
        pieces.extend([Piece::Words("; in ".into()), Piece::Code(list_applications(&finding.applications))]);
    }
    Line { direction, pieces, location: Some(finding.location.clone()) }
}

fn write_section(Section { title, lines }: &Section, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n**{title}**\n")?;
    let (mut room, mut written) = (BYTES_OF_A_SECTION, 0);
    for item in lines.iter().take(LINES_OF_A_SECTION).map(item) {
        let Some(left) = room.checked_sub(item.len()) else { break };
        writeln!(out, "- {item}")?;
        (room, written) = (left, written + 1);
    }
    match lines.len() - written {
        0 => Ok(()),
        rest => writeln!(out, "- … and {}, which `koinlint diff` lists", counted(rest, "more line")),
    }
}

fn item(Line { direction, pieces, location }: &Line) -> String {
    let sign = match direction {
        Direction::Added => "＋ ",
        Direction::Removed => "－ ",
        Direction::Changed => "～ ",
    };
    let text = pieces.iter().map(|piece| match piece {
        Piece::Words(words) => plain(words),
        Piece::Code(name) => code(name),
    });
    let place = location.iter().map(|at| {
        format!(" ({})", code(&format!("{}:{}", at.shown_file.rsplit('/').next().unwrap_or_default(), at.line)))
    });
    [sign.to_owned()].into_iter().chain(text).chain(place).collect()
}

/// A custom check's message can hold anything. A space of no width keeps `@name` from notifying someone.
fn plain(words: &str) -> String {
    let escape = |it: char| match it {
        '@' | '#' | '/' => format!("\\{it}\u{200b}"),
        _ if it.is_ascii_punctuation() && !matches!(it, ',' | ';' | ':' | '.' | '-' | '\'' | '=') => format!("\\{it}"),
        _ => it.to_string(),
    };
    printable(words).chars().map(escape).collect()
}

/// Nothing is special in a code span but its delimiter.
fn code(name: &str) -> String {
    let mut text: String = printable(name).replace('`', "'").chars().take(CHARACTERS_OF_A_NAME).collect();
    if name.chars().count() > CHARACTERS_OF_A_NAME {
        text.push('…');
    }
    if text.is_empty() { text } else { format!("`{text}`") }
}
