//! Findings for a terminal, grouped by their cause, with the gravest last, next to the summary.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::AnsiColor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Subject, counted, printable, with_commas};
use crate::analysis::Analysis;
pub use crate::finding::ROOT_PROJECT;
use crate::finding::excerpt::{Excerpt, Excerpts, Mark};
use crate::verdict::{Finding, Location, Role, Severity, Silenced, Verdict, list_applications};

/// Further findings of one cause are listed without their code.
const SHOWN_FINDINGS: usize = 3;
const LISTED_FINDINGS: usize = 20;
const SHOWN_RELATED: usize = 12;

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    write_findings(subject.analysis, &subject.verdict.findings, out)?;
    if subject.list_unknown {
        for unknown in &subject.verdict.unknown {
            writeln!(out, "{}", printable(&format!("unknown: {}: {}", unknown.location, unknown.reason)))?;
            writeln!(out, "    Help: {}", unknown.help)?;
        }
    }
    writeln!(out, "{} · {:.2} s", summary(subject.verdict, subject.list_unknown), subject.elapsed.as_secs_f64())
}

pub fn write_findings(analysis: &Analysis, findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    let mut causes: FxHashMap<_, Vec<&Finding>> = FxHashMap::default();
    for finding in findings {
        causes
            .entry((finding.severity, &finding.check, &finding.message, &finding.type_name))
            .or_default()
            .push(finding);
    }
    let mut groups: Vec<_> = causes.into_iter().collect();
    groups.sort_by_key(|(cause, group)| (cause.0, group[0].location.order(), *cause));
    let mut excerpts = Excerpts::default();
    for (_, group) in groups {
        excerpts.write(&excerpt(analysis, &group), out)?;
        writeln!(out)?;
    }
    Ok(())
}

fn excerpt<'a>(analysis: &'a Analysis, group: &[&'a Finding]) -> Excerpt<'a> {
    let first = group[0];
    let mark = |location: &'a Location, message, is_primary| {
        let text = &analysis.workspace.source(analysis.workspace.file_id(&location.file)?).text;
        Some(Mark { file: &location.shown_file, text, bytes: location.bytes.clone(), message, is_primary })
    };
    let shown = group.iter().take(SHOWN_FINDINGS);
    let own = shown.filter_map(|finding| mark(&finding.location, finding.label.as_deref().unwrap_or("here"), true));
    // One mark on a line is enough to find it.
    let mut marked_lines = FxHashSet::from_iter([(&first.location.file, first.location.line)]);
    let details = first.related.iter().filter(|related| related.role == Role::Detail);
    let related = details.filter(|related| marked_lines.insert((&related.location.file, related.location.line)));
    let related = related.take(SHOWN_RELATED).filter_map(|related| mark(&related.location, &related.message, false));
    let mut marks: Vec<_> = own.chain(related).collect();
    // Each file is shown once, from the top down, where its first mark falls.
    let files: Vec<_> = marks.iter().map(|mark| mark.file).collect();
    marks.sort_by_key(|mark| (files.iter().position(|file| *file == mark.file), mark.bytes.start));
    let mut footer = footer(group);
    if marks.is_empty() && first.location != Location::nowhere() {
        footer.insert(0, ("At", first.location.shown_file.clone()));
    }
    Excerpt {
        severity: first.severity,
        heading: format!("{}[{}]", first.severity.name(), first.check),
        message: &first.message,
        marks,
        footer,
    }
}

fn footer<'a>(group: &[&'a Finding]) -> Vec<(&'a str, String)> {
    let (first, mut lines) = (group[0], Vec::new());
    let others = group.iter().skip(SHOWN_FINDINGS);
    lines.extend(others.take(LISTED_FINDINGS).map(|finding| ("Also at", finding.location.to_string())));
    if let Some(rest @ 1..) = group.len().checked_sub(SHOWN_FINDINGS + LISTED_FINDINGS) {
        lines.push(("Also at", counted(rest, "more place")));
    }
    let chains = group.iter().take(SHOWN_FINDINGS).filter_map(|finding| finding.chain.as_ref());
    lines.extend(chains.map(|route| (route.title.as_str(), route.abridged())));
    lines.dedup();
    let applications: BTreeSet<_> = group.iter().flat_map(|finding| &finding.applications).collect();
    if applications.iter().any(|name| *name != ROOT_PROJECT) {
        lines.push(("In", list_applications(&Vec::from_iter(applications))));
    }
    let shared_notes = first.notes.iter().filter(|note| group.iter().all(|other| other.notes.contains(note)));
    lines.extend(shared_notes.map(|note| ("Note", note.clone())));
    lines.extend(first.help.iter().map(|help| ("Help", help.clone())));
    lines
}

/// `1 error in 2 applications · 1,868 of 1,900 lookups resolved, 19 unknown`.
pub fn summary(verdict: &Verdict, unknown_listed: bool) -> String {
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (severity, verdict.count(severity)));
    let found: Vec<_> =
        counts.iter().filter(|count| count.1 > 0).map(|count| counted(count.1, count.0.name())).collect();
    let found = if found.is_empty() { "No findings".to_owned() } else { found.join(", ") };
    let checked = [(verdict.applications.len(), "application"), (verdict.libraries.len(), "library")];
    let checked: Vec<_> = checked.iter().filter(|part| part.0 > 0).map(|part| counted(part.0, part.1)).collect();
    let color = match counts.map(|count| count.1) {
        [0, 0, _] if !checked.is_empty() => AnsiColor::Green,
        [0, ..] => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let checked = match checked.is_empty() {
        true => ", but there is no application or stand-alone library to check".to_owned(),
        false => format!(" in {}", checked.join(" and ")),
    };
    let (style, totals) = (color.on_default().bold(), &verdict.summary);
    let mut line = format!("{style}{found}{style:#}{checked} · {}", with_commas(totals.resolved));
    line += &format!(" of {} resolved", counted(totals.lookups, "lookup"));
    if totals.unloaded > 0 {
        line += &format!(", {} not loaded", with_commas(totals.unloaded));
    }
    if totals.unknown > 0 {
        let hint = if unknown_listed { "" } else { " (--unknown lists them)" };
        line += &format!(", {} unknown{hint}", with_commas(totals.unknown));
    }
    let Silenced { suppressed, baselined, stale } = &verdict.silenced;
    let stale_words = "stale in the baseline (`koinlint baseline --prune` removes them)";
    for (count, words) in [(*suppressed, "suppressed"), (*baselined, "in the baseline"), (stale.len(), stale_words)] {
        line.extend((count > 0).then(|| format!(" · {} {words}", with_commas(count))));
    }
    if verdict.filtered_out > 0 {
        line += &format!(" · {} elsewhere in the build", counted(verdict.filtered_out, "finding"));
    }
    line
}
