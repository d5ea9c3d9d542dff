//! Findings as diagnostics.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::documents::{Uris, range};
use crate::analysis::Analysis;
use crate::verdict::{Finding, Severity, Verdict, list_applications};

pub fn by_file(analysis: &Analysis, verdict: &Verdict, uris: &Uris) -> BTreeMap<String, Vec<Value>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in &verdict.findings {
        files.entry(finding.location.file.clone()).or_default().push(diagnostic(analysis, finding, uris));
    }
    files
}

fn diagnostic(analysis: &Analysis, finding: &Finding, uris: &Uris) -> Value {
    let mut lines = vec![finding.message.clone()];
    lines.extend(finding.chain.iter().map(|route| format!("{}: {}", route.title, route.abridged())));
    lines.extend(
        (!finding.applications.is_empty()).then(|| format!("In: {}", list_applications(&finding.applications))),
    );
    lines.extend(finding.notes.iter().map(|note| format!("Note: {note}")));
    lines.extend(finding.help.iter().map(|help| format!("Help: {help}")));
    let related = finding.related.iter();
    let related = related.map(|it| json!({"location": uris.location(analysis, &it.location), "message": it.message}));
    let severity = match finding.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    json!({
        "range": range(analysis, &finding.location),
        "severity": severity,
        "code": finding.check,
        "source": "koinlint",
        "message": lines.join("\n"),
        "relatedInformation": related.collect::<Vec<_>>(),
        "data": {"fingerprint": finding.fingerprint},
    })
}
