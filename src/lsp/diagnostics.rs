//! Findings as diagnostics.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::documents::{Uris, range};
use crate::analysis::Analysis;
use crate::verdict::{Finding, Severity, Verdict};

pub fn by_file(analysis: &Analysis, verdict: &Verdict, uris: &Uris) -> BTreeMap<String, Vec<Value>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in &verdict.findings {
        files.entry(finding.location.file.clone()).or_default().push(diagnostic(analysis, finding, uris));
    }
    files
}

pub fn diagnostic(analysis: &Analysis, finding: &Finding, uris: &Uris) -> Value {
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
        "message": finding.explanation().join("\n"),
        "relatedInformation": related.collect::<Vec<_>>(),
        "data": {"fingerprint": finding.fingerprint},
    })
}
