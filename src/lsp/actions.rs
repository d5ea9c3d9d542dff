//! Quick fixes.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Position, Range, TextEdit, WorkspaceEdit,
};
use similar::{DiffTag, TextDiff};

use super::diagnostics::diagnostic;
use super::folder::Folder;
use crate::fix::{self, Fix};
use crate::generate::RewrittenFile;
use crate::verdict::Finding;

/// The proven fixes for the findings on the lines of a range.
pub fn quick_fixes(
    Folder { live, uris, .. }: &mut Folder,
    params: &CodeActionParams,
) -> Option<Vec<CodeActionResponse>> {
    let covers_fixes = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    if params.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(covers_fixes)) {
        return Some(Vec::new());
    }
    let (verdict, file) = (live.verdict().ok()?, uris.path(&params.text_document.uri)?);
    let lines = params.range.start.line..=params.range.end.line;
    let is_near = |it: &&Finding| it.location.file == file && lines.contains(&(it.location.line - 1));
    let mut actions = Vec::new();
    for finding in verdict.findings.iter().filter(is_near) {
        for Fix { title, files, risk } in live.try_out(|analysis| fix::propose(analysis, finding))? {
            let changes = files.iter().map(|file| (uris.uri(&file.path), text_edits(file))).collect();
            actions.push(CodeActionResponse::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                // Editors apply a preferred fix without showing a choice.
                is_preferred: Some(risk.is_none()),
                diagnostics: Some(vec![diagnostic(live.analysis()?, finding, uris)]),
                edit: Some(WorkspaceEdit { changes: Some(changes), ..<_>::default() }),
                ..<_>::default()
            }));
        }
    }
    Some(actions)
}

/// Whole lines, so that no column needs converting.
fn text_edits(file: &RewrittenFile) -> Vec<TextEdit> {
    let [before, after] = [&file.before, &file.after].map(|text| text.trim_start_matches('\u{feff}'));
    let (diff, lines) = (TextDiff::from_lines(before, after), after.split_inclusive('\n').collect::<Vec<_>>());
    let edits = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal).map(|change| {
        let [start, end] = [change.old_range().start, change.old_range().end].map(|line| Position::new(line as u32, 0));
        TextEdit { range: Range { start, end }, new_text: lines.get(change.new_range()).unwrap_or_default().concat() }
    });
    edits.collect()
}
