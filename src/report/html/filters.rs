//! Counts by severity, check and application. Each is a radio button that hides the other findings by a style rule, so
//! the filters also work where a CI server blocks scripts.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::escape;
use crate::report::with_commas;
use crate::verdict::{Finding, Severity, Verdict};

pub struct Filters<'a> {
    findings: &'a [Finding],
    /// Each with its title.
    facets: [(&'static str, Vec<Choice<'a>>); 3],
}

#[derive(Clone, Copy)]
enum Choice<'a> {
    Severity(Severity),
    Check(&'a str),
    Application(&'a str),
}

impl<'a> Choice<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Severity(severity) => severity.name(),
            Self::Check(name) | Self::Application(name) => name,
        }
    }

    fn admits(self, finding: &Finding) -> bool {
        match self {
            Self::Severity(severity) => finding.severity == severity,
            Self::Check(check) => finding.check == check,
            Self::Application(name) => finding.concerns(&[name]),
        }
    }
}

impl<'a> Filters<'a> {
    pub fn new(verdict: &'a Verdict) -> Self {
        let findings = &verdict.findings[..];
        let severities = [Severity::Error, Severity::Warning, Severity::Note].map(Choice::Severity);
        let checks: BTreeMap<_, _> = findings.iter().map(|it| (&it.check, Choice::Check(&it.check))).collect();
        let applications = verdict.applications.iter().map(|it| &it.name).chain(&verdict.libraries);
        let mut facets = [
            ("Severity", severities.to_vec()),
            ("Check", checks.into_values().collect()),
            ("Application", applications.map(|name| Choice::Application(name)).collect()),
        ];
        for (_, choices) in &mut facets {
            choices.retain(|choice| findings.iter().any(|finding| choice.admits(finding)));
        }
        Self { findings, facets }
    }

    /// The classes that keep a finding in sight.
    pub fn classes(&self, finding: &Finding) -> String {
        let choices = self.facets.iter().flat_map(|(title, choices)| numbered(title, choices));
        choices.filter(|(_, choice)| choice.admits(finding)).map(|(id, _)| id).collect::<Vec<_>>().join(" ")
    }

    pub fn style(&self) -> String {
        let choices = self.facets.iter().flat_map(|(title, choices)| numbered(title, choices));
        choices.map(|(id, _)| format!("body:has(#{id}:checked) .finding:not(.{id}) {{ display: none; }}\n")).collect()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<form>")?;
        for (title, choices) in self.facets.iter().filter(|(_, choices)| !choices.is_empty()) {
            writeln!(out, "<fieldset><legend>{title}</legend>")?;
            write_button(title, "checked", "All", self.findings.len(), out)?;
            for (id, choice) in numbered(title, choices) {
                let count = self.findings.iter().filter(|finding| choice.admits(finding)).count();
                write_button(title, &format!("id=\"{id}\""), choice.name(), count, out)?;
            }
            writeln!(out, "</fieldset>")?;
        }
        writeln!(out, "</form>")
    }
}

/// With ids that hold none of a user's text.
fn numbered<'a>(title: &str, choices: &[Choice<'a>]) -> impl Iterator<Item = (String, Choice<'a>)> {
    choices.iter().enumerate().map(move |(number, &choice)| (format!("{title}{number}"), choice))
}

fn write_button(group: &str, attribute: &str, name: &str, count: usize, out: &mut dyn Write) -> io::Result<()> {
    let (name, count) = (escape(name), with_commas(count));
    writeln!(
        out,
        "<label><input type=\"radio\" name=\"{group}\" {attribute}><span>{name}</span> <b>{count}</b></label>"
    )
}
