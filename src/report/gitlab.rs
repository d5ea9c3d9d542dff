//! GitLab's code quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Subject;
use crate::verdict::{Finding, Severity};

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let path = subject.paths_in_repository();
    let entry = |finding: &Finding| {
        let severity = match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "minor",
            Severity::Note => "info",
        };
        json!({
            "description": finding.message,
            "check_name": finding.check,
            "fingerprint": finding.fingerprint,
            "severity": severity,
            "location": {"path": path(&finding.location), "lines": {"begin": finding.location.line}},
        })
    };
    writeln!(out, "{:#}", subject.verdict.findings.iter().map(entry).collect::<Value>())
}
