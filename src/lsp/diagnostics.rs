//! Findings as diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsNotification,
    PublishDiagnosticsParams,
};
use serde_json::json;

use super::document::range;
use super::transport::notify;
use super::uris::Uris;
use crate::analysis::Analysis;
use crate::verdict::{Finding, Severity, Verdict};

/// By the file's URI.
pub type Diagnostics = BTreeMap<String, Vec<Diagnostic>>;

pub fn by_file(analysis: &Analysis, verdict: &Verdict, uris: &Uris) -> Diagnostics {
    let mut files = Diagnostics::new();
    for finding in &verdict.findings {
        let uri = uris.uri(&finding.location.file).to_string();
        files.entry(uri).or_default().push(diagnostic(analysis, finding, uris));
    }
    files
}

pub fn diagnostic(analysis: &Analysis, finding: &Finding, uris: &Uris) -> Diagnostic {
    let related = finding.related.iter().map(|it| DiagnosticRelatedInformation {
        location: uris.location(analysis, &it.location),
        message: it.message.clone(),
    });
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Note => DiagnosticSeverity::Information,
    };
    Diagnostic {
        range: range(analysis, &finding.location),
        severity: Some(severity),
        code: Some(finding.check.clone().into()),
        code_description: None,
        source: Some("koinlint".to_owned()),
        message: finding.explanation().join("\n").into(),
        tags: None,
        related_information: Some(related.collect()),
        data: Some(json!({"fingerprint": finding.fingerprint})),
    }
}

/// Nested folders find the same faults, which are shown once.
pub fn merge<'a>(folders: impl Iterator<Item = &'a Diagnostics>) -> Diagnostics {
    let mut merged = Diagnostics::new();
    for (uri, found) in folders.flatten() {
        let known = merged.entry(uri.clone()).or_default();
        let is_new = |it: &&Diagnostic| known.iter().all(|other| (other.range, &other.code) != (it.range, &it.code));
        let new: Vec<_> = found.iter().filter(is_new).cloned().collect();
        known.extend(new);
    }
    merged
}

pub fn publish_changes(old: &Diagnostics, new: &Diagnostics) -> io::Result<()> {
    let files: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    files.into_iter().filter(|&uri| old.get(uri) != new.get(uri)).try_for_each(|uri| {
        let diagnostics = new.get(uri).cloned().unwrap_or_default();
        let params = PublishDiagnosticsParams { uri: uri.as_str().into(), version: None, diagnostics };
        notify::<PublishDiagnosticsNotification>(params)
    })
}
