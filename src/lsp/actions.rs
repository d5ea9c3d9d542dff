//! Quick fixes.

use serde_json::{Map, Value, json};
use similar::{DiffTag, TextDiff};

use super::diagnostics::diagnostic;
use super::documents::{Document, Uris};
use crate::fix::{self, Fix};
use crate::generate::RewrittenFile;
use crate::live::Live;
use crate::verdict::Finding;

/// The proven fixes for the findings on the lines of a range.
pub fn quick_fixes(live: &mut Live, uris: &Uris, params: &Value) -> Option<Value> {
    let verdict = live.verdict().ok()?;
    let document = Document::find(live.analysis()?, uris, params["textDocument"]["uri"].as_str()?)?;
    let file = document.analysis.workspace.path(document.file).to_owned();
    let lines = params["range"]["start"]["line"].as_u64()?..=params["range"]["end"]["line"].as_u64()?;
    let is_near = |it: &&Finding| it.location.file == file && lines.contains(&u64::from(it.location.line - 1));
    let mut actions = Vec::new();
    for finding in verdict.findings.iter().filter(is_near) {
        for Fix { title, files, risk } in live.try_out(|analysis| fix::propose(analysis, finding))? {
            let changes: Map<_, _> = files.iter().map(|file| (uris.uri(&file.path), text_edits(file))).collect();
            let diagnostics = [diagnostic(live.analysis()?, finding, uris)];
            // Editors apply a preferred fix without showing a choice.
            actions.push(json!({"title": title, "kind": "quickfix", "isPreferred": risk.is_none(),
                "diagnostics": diagnostics, "edit": {"changes": changes}}));
        }
    }
    Some(actions.into())
}

/// Whole lines, so that no column needs converting.
fn text_edits(file: &RewrittenFile) -> Value {
    let [before, after] = [&file.before, &file.after].map(|text| text.trim_start_matches('\u{feff}'));
    let (diff, lines) = (TextDiff::from_lines(before, after), after.split_inclusive('\n').collect::<Vec<_>>());
    let edits = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal).map(|change| {
        let [start, end] = [change.old_range().start, change.old_range().end].map(|line| json!({"line": line, "character": 0}));
        json!({"range": {"start": start, "end": end}, "newText": lines.get(change.new_range()).unwrap_or_default().concat()})
    });
    edits.collect()
}
