//! Findings for a terminal, grouped by their cause, with the gravest last, next to the summary.

use std::io::{self, Write};

use anstyle::AnsiColor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Subject, counted, printable, shared_cause, with_commas};
use crate::analysis::Analysis;
pub use crate::finding::ROOT_PROJECT;
use crate::finding::excerpt::{Excerpt, Excerpts, Mark};
use crate::verdict::{Finding, Fixable, Location, Places, Role, Severity, Silenced, Verdict};

/// Further findings of one cause are listed without their code.
const SHOWN_FINDINGS: usize = 3;
const LISTED_FINDINGS: usize = 20;
const SHOWN_RELATED: usize = 12;

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    write_findings(subject.analysis, &subject.verdict.findings, out)?;
    if subject.list_unknown {
        for (kind, lookups) in [("assumed", &subject.verdict.assumed), ("unknown", &subject.verdict.unknown)] {
            for lookup in lookups {
                writeln!(out, "{}", printable(&format!("{kind}: {}: {}", lookup.location, lookup.reason)))?;
                writeln!(out, "    Help: {}", lookup.help)?;
            }
        }
    }
    let (summary, seconds) = (summary(subject.verdict, subject.list_unknown), subject.elapsed.as_secs_f64());
    writeln!(out, "{summary}{} · {seconds:.2} s", next_steps(subject.verdict))
}

/// ` · 2 fixable with --fix · koinlint explain missing-binding`.
fn next_steps(verdict: &Verdict) -> String {
    let Fixable { safely, unsafely, is_partial } = verdict.fixable;
    let at_least = if is_partial { "at least " } else { "" };
    let fixes = [(safely, "--fix"), (unsafely, "--fix --unsafe-fixes")].into_iter().filter(|(count, _)| *count > 0);
    let fixes = fixes.map(|(count, flags)| format!(" · {at_least}{count} fixable with {flags}"));
    let gravest = verdict.findings.iter().rev().max_by_key(|finding| finding.severity);
    fixes.chain(gravest.map(|finding| format!(" · see `koinlint explain {}`", finding.check))).collect()
}

pub fn write_findings(analysis: &Analysis, findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    let (places, shared) = (Places::new(analysis), shared_cause::groups(findings));
    let mut alike: FxHashMap<_, Vec<&Finding>> = FxHashMap::default();
    for finding in findings.iter().filter(|finding| !shared.iter().any(|group| group.covers(finding))) {
        let key = (finding.severity, &finding.check, &finding.message, &finding.type_name);
        alike.entry(key).or_default().push(finding);
    }
    let mut groups: Vec<_> = alike.into_iter().collect();
    groups.sort_by_key(|(key, group)| (key.0, group[0].location.order(), *key));

    let all = groups.iter().map(|(_, group)| excerpt(&places, group));
    let mut all: Vec<_> = all.chain(shared.iter().map(|group| group.excerpt(&places))).collect();
    all.sort_by_key(|excerpt| excerpt.severity);
    let mut excerpts = Excerpts::default();
    all.iter().try_for_each(|excerpt| excerpts.write(excerpt, out).and_then(|()| writeln!(out)))
}

pub(super) fn mark<'a>(
    analysis: &'a Analysis,
    location: &'a Location,
    message: &'a str,
    is_primary: bool,
) -> Option<Mark<'a>> {
    let text = &analysis.workspace.source(analysis.workspace.file_id(&location.file)?).text;
    Some(Mark { file: &location.shown_file, text, bytes: location.bytes.clone(), message, is_primary })
}

/// The line that names the applications, unless there is only that of a folder without projects.
pub(super) fn applications_line(places: &Places, group: &[&Finding]) -> Option<(&'static str, String)> {
    let applications: Vec<_> = group.iter().flat_map(|finding| &finding.applications).collect();
    applications.iter().any(|name| *name != ROOT_PROJECT).then(|| ("In", places.abridged_applications(&applications)))
}

fn excerpt<'a>(places: &Places<'a>, group: &[&'a Finding]) -> Excerpt<'a> {
    let first = group[0];
    let mark = |location, message, is_primary| mark(places.analysis, location, message, is_primary);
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
    let mut footer = footer(places, group);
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

fn footer<'a>(places: &Places, group: &[&'a Finding]) -> Vec<(&'a str, String)> {
    let (first, mut lines) = (group[0], Vec::new());
    let others = group.iter().skip(SHOWN_FINDINGS);
    lines.extend(others.take(LISTED_FINDINGS).map(|finding| ("Also at", finding.location.to_string())));
    if let Some(rest @ 1..) = group.len().checked_sub(SHOWN_FINDINGS + LISTED_FINDINGS) {
        lines.push(("Also at", counted(rest, "more place")));
    }
    let chains = group.iter().take(SHOWN_FINDINGS).filter_map(|finding| finding.chain.as_ref());
    lines.extend(chains.map(|route| (route.title.as_str(), route.abridged())));
    lines.dedup();
    lines.extend(applications_line(places, group));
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
    if totals.assumed > 0 {
        line += &format!(" ({} assumed)", with_commas(totals.assumed));
    }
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
