//! SARIF 2.1.0.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Subject;
use crate::checks::Check;
use crate::verdict::{Finding, Location};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let checks: Vec<_> = subject.analysis.settings.running_checks(subject.analysis.rules()).collect();
    let rules: Vec<_> = checks.iter().map(|check| rule(subject, check)).collect();
    let path = subject.paths_in_repository();
    let results: Vec<_> = subject.verdict.findings.iter().map(|finding| result(&path, &checks, finding)).collect();
    let run = json!({
        "tool": {"driver": {"name": "koinlint", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    });
    writeln!(out, "{:#}", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn rule(subject: &Subject, check: &Check) -> Value {
    let page = subject.analysis.rules().page(check);
    let summary = Some(check.summary.as_str()).filter(|summary| !summary.is_empty()).unwrap_or(&check.name);
    json!({
        "id": check.name,
        "shortDescription": {"text": summary.lines().next()},
        "fullDescription": {"text": summary},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": check.severity},
    })
}

fn result(path: &impl Fn(&Location) -> String, checks: &[&Check], finding: &Finding) -> Value {
    let related = finding.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": place(path, &related.location), "message": message(&related.message)})
    });
    json!({
        "ruleId": finding.check,
        "ruleIndex": checks.iter().position(|check| check.name == finding.check),
        "level": finding.severity,
        "message": message(&finding.explanation().join("\n")),
        "locations": [{"physicalLocation": place(path, &finding.location)}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": {"koinlint/v1": finding.fingerprint},
        "properties": {"applications": finding.applications},
    })
}

/// Brackets could make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace("](", "\\](").replace('{', "{{").replace('}', "}}");
    json!({"text": text})
}

fn place(path: &impl Fn(&Location) -> String, location: &Location) -> Value {
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&path(location), ESCAPED).to_string()},
        "region": {"startLine": location.line, "startColumn": location.column, "endColumn": location.end_column},
    })
}
