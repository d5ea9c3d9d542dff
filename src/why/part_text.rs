//! The report on a module, a project or a class, for a terminal.

use std::io::{self, Write};

use anstyle::Style;

use super::part::{Entry, Kind, Report};
use crate::report::{counted, human, printable};
use crate::verdict::Places;

const SHOWN_ENTRIES: usize = 10;
const BOLD: Style = Style::new().bold();

pub fn write(places: &Places, report: &Report, shows_all: bool, out: &mut dyn Write) -> io::Result<()> {
    let (title, absent) = match report.kind {
        Kind::Module => ("Module", "No application loads it."),
        Kind::Project => ("Project", "No application has a definition or a call site of it."),
        Kind::Class => ("Call sites of", "No application compiles them."),
    };
    writeln!(out, "{BOLD}{title} {}{BOLD:#}", printable(&report.thing.to_string()))?;
    let applications = places.abridged_applications(&Vec::from_iter(&report.applications));
    match applications.as_str() {
        "" => return writeln!(out, "  {absent}\n"),
        human::ROOT_PROJECT => {}
        _ => writeln!(out, "  In: {}", printable(&applications))?,
    }

    let count = |entries: &[Entry], noun| counted(entries.len(), noun);
    let sections = [
        (format!("Includes {}", count(&report.includes, "module")), &report.includes),
        (format!("Brings in {}", count(&report.provides, "definition")), &report.provides),
        (format!("Needs {} from elsewhere", count(&report.needs, "definition")), &report.needs),
        (format!("Through those, {}", count(&report.needs_indirectly, "more definition")), &report.needs_indirectly),
        (format!("Without it, {} would fail", count(&report.breaks, "lookup")), &report.breaks),
        (format!("Without it, {} would change", count(&report.changes, "lookup")), &report.changes),
        (
            format!("Without it, {} would be unused", count(&report.unused_without, "definition")),
            &report.unused_without,
        ),
    ];
    for (heading, entries) in sections.iter().filter(|(_, entries)| !entries.is_empty()) {
        writeln!(out, "  {BOLD}{heading}{BOLD:#}")?;
        let shown = if shows_all { entries.len() } else { entries.len().min(SHOWN_ENTRIES) };
        entries[..shown]
            .iter()
            .try_for_each(|entry| writeln!(out, "    {}", printable(&line(places, entry, report))))?;
        if shown < entries.len() {
            writeln!(out, "    {} more (--all lists them)", entries.len() - shown)?;
        }
    }
    if report.breaks.is_empty() && report.kind != Kind::Class {
        writeln!(out, "  {BOLD}No known lookup would fail without it{BOLD:#}")?;
    }
    writeln!(out)
}

fn line(places: &Places, entry: &Entry, report: &Report) -> String {
    let mut line = entry.thing.to_string();
    line.extend(entry.remark.iter().map(|remark| format!(": {remark}")));
    if entry.applications != report.applications {
        line += &format!(", in {}", places.abridged_applications(&Vec::from_iter(&entry.applications)));
    }
    line
}
