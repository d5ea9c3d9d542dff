//! A verdict as one page, with no script.

mod filters;
mod manual;

use std::cmp::Reverse;
use std::io::{self, Write};

use filters::Filters;

use super::{Subject, counted, human, with_commas};
use crate::analysis::Analysis;
use crate::verdict::{Finding, Location, Verdict};

/// Shared with the graph's viewer.
pub const STYLE: &str = include_str!("../../../web/page.css");
const REPORT_STYLE: &str = include_str!("../../../web/report.css");
const MOST_CHARACTERS_OF_LINE: usize = 240;
/// More findings than this start folded, one line each.
const MOST_OPEN_FINDINGS: usize = 5;

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let Subject { analysis, verdict, .. } = subject;
    let name = escape(&analysis.settings.folder.file_name().unwrap_or_default().to_string_lossy());
    let summary = escape(&anstream::adapter::strip_str(&human::summary(verdict, true)).to_string());
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
    let filters = Filters::new(verdict);
    writeln!(out, "<title>{name} · koinlint</title>\n<style>{STYLE}{REPORT_STYLE}{}</style>", filters.style())?;
    writeln!(out, "<header><h1>{name}</h1>\n<p class=\"summary\">{summary}</p></header>")?;
    filters.write(out)?;

    writeln!(out, "<main>")?;
    let mut findings: Vec<_> = verdict.findings.iter().collect();
    findings.sort_by_key(|finding| (Reverse(finding.severity), &finding.check, &finding.message));
    let open = if findings.len() <= MOST_OPEN_FINDINGS { " open" } else { "" };
    for finding in &findings {
        writeln!(out, "<details class=\"finding {} {}\"{open}>", finding.severity.name(), filters.classes(finding))?;
        write_finding(analysis, finding, out)?;
        writeln!(out, "</details>")?;
    }
    if !findings.is_empty() {
        writeln!(out, "<p class=\"shown faint\"> of {} shown</p>", with_commas(findings.len()))?;
    }
    manual::write(analysis.rules(), &verdict.findings, out)?;
    write_tables(verdict, out)?;
    writeln!(out, "</main>")
}

fn write_tables(verdict: &Verdict, out: &mut dyn Write) -> io::Result<()> {
    let applications = verdict.applications.iter().map(|it| {
        let sizes = [(it.modules, "module"), (it.definitions, "definition")].map(|it| counted(it.0 as usize, it.1));
        [it.name.clone(), sizes.join(", "), format!("{}:{}", it.file, it.line)]
    });
    write_table("Applications", applications.collect(), out)?;
    let unknown = verdict.unknown.iter().map(|it| [it.location.to_string(), it.reason.clone(), it.help.to_owned()]);
    write_table("Unknown lookups", unknown.collect(), out)
}

fn write_finding(analysis: &Analysis, finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
    let (severity, check) = (finding.severity.name(), escape(&finding.check));
    let Location { file, line, .. } = &finding.location;
    let (file_name, fingerprint) = (escape(file.rsplit('/').next().unwrap_or(file)), escape(&finding.fingerprint));
    write!(out, "<summary><span class=\"tag\">{severity}</span><h2>{}</h2>", prose(&finding.message))?;
    writeln!(out, "<span class=\"place\">{file_name}:{line}</span></summary>")?;
    // A browser unfolds the elements around the target of a link.
    write!(out, "<div id=\"{fingerprint}\"><p><a href=\"#check-{check}\">{check}</a> · ")?;
    writeln!(out, "<a href=\"#{fingerprint}\">Link to this finding</a></p>")?;
    write_excerpt(analysis, &finding.location, finding.label.as_deref().unwrap_or_default(), 2, out)?;
    finding.explanation()[1..].iter().try_for_each(|line| writeln!(out, "<p>{}</p>", prose(line)))?;
    if !finding.related.is_empty() {
        writeln!(out, "<details><summary>{}</summary>", counted(finding.related.len(), "related place"))?;
        finding.related.iter().try_for_each(|it| write_excerpt(analysis, &it.location, &it.message, 0, out))?;
        writeln!(out, "</details>")?;
    }
    writeln!(out, "</div>")
}

fn write_excerpt(analysis: &Analysis, at: &Location, label: &str, context: u32, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "<p><span class=\"place\">{}</span> {}</p><pre>", escape(&at.to_string()), prose(label))?;
    for (number, line) in lines_around(analysis, at, context, context) {
        let byte = |column: u32| line.char_indices().nth(column as usize - 1).map_or(line.len(), |(byte, _)| byte);
        let (start, end) = if number == at.line { (byte(at.column), byte(at.end_column)) } else { (0, 0) };
        let [before, marked, after] = [&line[..start], &line[start..end], &line[end..]].map(escape);
        writeln!(out, "<span class=\"number\">{number}</span>{before}<mark>{marked}</mark>{after}")?;
    }
    writeln!(out, "</pre>")
}

fn write_table(title: &str, rows: Vec<[String; 3]>, out: &mut dyn Write) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "<details><summary>{title} ({})</summary><table>", rows.len())?;
    for row in rows {
        writeln!(out, "<tr>{}</tr>", row.map(|cell| format!("<td>{}</td>", prose(&cell))).concat())?;
    }
    writeln!(out, "</table></details>")
}

/// The numbered lines of the source around a location.
pub fn lines_around<'a>(analysis: &'a Analysis, location: &Location, before: u32, after: u32) -> Vec<(u32, &'a str)> {
    let Some(file) = analysis.workspace.file_id(&location.file) else { return Vec::new() };
    let text = analysis.workspace.source(file).text.as_str();
    let breaks = text[..location.bytes.start].rmatch_indices('\n');
    let start = breaks.map(|(at, _)| at + 1).nth(before as usize).unwrap_or(0);
    let numbers = location.line.saturating_sub(before).max(1)..=location.line + after;
    let lines = text[start..].trim_start_matches('\u{feff}').lines();
    let cut = |line: &'a str| line.char_indices().nth(MOST_CHARACTERS_OF_LINE).map_or(line, |(end, _)| &line[..end]);
    numbers.zip(lines.map(cut)).collect()
}

/// A message, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let piece = |(index, piece)| if index % 2 == 1 { format!("<code>{}</code>", escape(piece)) } else { escape(piece) };
    text.split('`').enumerate().map(piece).collect()
}

/// For the text and attributes of HTML and XML. What XML cannot hold becomes U+FFFD.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' | '\n' | '\r' | '\t' => escaped += &format!("&#{};", u32::from(character)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(character),
        }
    }
    escaped
}
