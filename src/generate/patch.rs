//! Applies a file's edits to its text, and adds the imports that they need.

use std::io::{self, Write};

use extractor::syntax::{SourceFile, Span};
use extractor::{FileId, Workspace};
use similar::TextDiff;

use super::edits::Edit;
use super::imports::{Imports, Surroundings};

#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    /// Every line keeps its number, so that stack traces of a copy fit the original.
    Kept,
    /// Imports come and go as whole lines.
    Tidy,
}

pub struct RewrittenFile {
    pub path: String,
    pub before: String,
    pub after: String,
}

impl RewrittenFile {
    pub fn write_diff(&self, out: &mut dyn Write) -> io::Result<()> {
        let diff = TextDiff::from_lines(&self.before, &self.after);
        write!(out, "{}", diff.unified_diff().header(&format!("a/{}", self.path), &format!("b/{}", self.path)))
    }
}

/// Fails if tree-sitter finds a syntax error in a text that was not there before the edit.
pub fn ensure_parses(path: &str, before: &str, after: &str) -> anyhow::Result<()> {
    let Some(offset) = extractor::syntax::new_syntax_error(before, after) else { return Ok(()) };
    let line = after[..offset as usize].matches('\n').count() + 1;
    anyhow::bail!(
        "{path}:{line}: koinlint would leave a syntax error in this declaration, which is a bug; nothing was written"
    )
}

pub fn apply(workspace: &Workspace, file: FileId, mut edits: Vec<Edit>, lines: Lines) -> RewrittenFile {
    let source = workspace.source(file);
    let text = source.text.as_str();
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let is_removed = |span: Span| edits.iter().any(|edit| edit.span == span);
    let kept: Vec<_> = source.imports.iter().filter(|import| !is_removed(import.span)).collect();
    let surroundings = Surroundings { package: source.package.as_str(), written: Some((source, &kept)) };
    let imports = Imports::new(edits.iter().filter_map(|edit| edit.code.as_deref()), surroundings);
    match lines {
        Lines::Tidy if kept.len() == source.imports.len() => {
            sort_in_imports(source, &mut edits, &imports.lines, line_break)
        }
        Lines::Tidy => add_imports(source, &mut edits, &imports.lines, line_break),
        Lines::Kept => add_imports(source, &mut edits, &imports.lines, "; "),
    }

    let (mut after, mut copied) = (String::with_capacity(text.len()), 0);
    for Edit { span, code } in edits {
        let (start, end) = match code {
            Some(_) => (span.start as usize, span.end as usize),
            None => removed_range(text, span, lines),
        };
        let start = start.max(copied);
        after.push_str(&text[copied..start]);
        let code = imports.resolve(&code.unwrap_or_default());
        let code = fitted(code, &after, &text[end..], (lines == Lines::Tidy).then_some(line_break));
        if lines == Lines::Kept {
            // Inside a bracket, where a line break ends no statement.
            let lost = text[start..end].matches('\n').count().saturating_sub(code.matches('\n').count());
            let at = code.find(['(', '{']).map_or(0, |bracket| bracket + 1);
            after.extend([&code[..at], &line_break.repeat(lost), &code[at..]]);
        } else {
            after.push_str(&code);
        }
        copied = end;
    }
    after.push_str(&text[copied..]);
    RewrittenFile { path: workspace.path(file).to_owned(), before: text.to_owned(), after }
}

/// A statement that is added at the start or the end of a block's line gets a line of its own, or at least no `;`.
fn fitted(code: String, before: &str, rest: &str, line_break: Option<&str>) -> String {
    let indentation = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
    let own_line = before.rsplit('\n').next().unwrap_or_default();
    let next_line = rest.trim_start_matches(['\r', '\n']);
    let is_last = own_line.trim().is_empty();
    let is_first = next_line.len() < rest.len() && !next_line.trim_start().starts_with('{');
    match (code.strip_prefix("; ").filter(|_| is_last), code.strip_suffix(';').filter(|_| is_first), line_break) {
        (Some(last), _, Some(line_break)) => format!("    {}{line_break}{own_line}", last.trim_end()),
        (_, Some(first), Some(line_break)) => format!("{line_break}{}{}", indentation(next_line), first.trim_start()),
        (Some(statement), ..) | (_, Some(statement), _) => statement.to_owned(),
        _ => code,
    }
}

/// Puts each new import where ktlint and IntelliJ would: by name, with `java`, `javax`, `kotlin` and aliases last.
fn sort_in_imports(source: &SourceFile, edits: &mut Vec<Edit>, imports: &[String], line_break: &str) {
    fn order(line: &str) -> (bool, Option<usize>, &str) {
        let path = line.trim_start_matches("import").trim_start();
        (path.contains(" as "), ["java.", "javax.", "kotlin."].iter().position(|root| path.starts_with(root)), path)
    }
    let mut imports: Vec<_> = imports.iter().map(String::as_str).collect();
    imports.sort_by_key(|line| order(line));
    let insertion = |offset, code| Edit { span: Span { start: offset, end: offset }, code: Some(code) };
    let start = source.outlines().first().map_or(0, |first| first.span.start);

    let added: Vec<_> = match (source.imports.first(), package_end(source, start)) {
        _ if imports.is_empty() => Vec::new(),
        (Some(first), _) => (imports.iter())
            .map(|line| match source.imports.iter().rfind(|it| order(source.slice(it.span)) < order(line)) {
                Some(earlier) => insertion(past_comment(source, earlier.span.end), format!("{line_break}{line}")),
                None => insertion(first.span.start, format!("{line}{line_break}")),
            })
            .collect(),
        (None, Some(end)) => {
            vec![insertion(past_comment(source, end), line_break.repeat(2) + &imports.join(line_break))]
        }
        (None, None) => vec![insertion(start, imports.join(line_break) + &line_break.repeat(2))],
    };
    edits.splice(..0, added);
    edits.sort_by_key(|edit| edit.span);
}

/// Where the `package` directive ends, if there is one before this offset.
fn package_end(source: &SourceFile, before: u32) -> Option<u32> {
    let last = source.words(Span { start: 0, end: before }).last().filter(|_| !source.package.as_str().is_empty())?;
    let end = source.text.as_bytes().element_offset(last.as_bytes().last()?)? + 1;
    Some((end + usize::from(source.text[end..].starts_with('`'))) as u32)
}

/// The end of the line, if only a line comment follows the offset.
fn past_comment(source: &SourceFile, offset: u32) -> u32 {
    let rest = source.text[offset as usize..].lines().next().unwrap_or_default();
    if rest.trim_start().starts_with("//") { offset + rest.len() as u32 } else { offset }
}

/// New imports take the place of one that is removed, or else follow the last.
fn add_imports(source: &SourceFile, edits: &mut Vec<Edit>, imports: &[String], separator: &str) {
    if imports.is_empty() {
        return;
    }
    let joined = imports.join(separator);
    if let Some(removed) = edits.iter_mut().find(|edit| source.imports.iter().any(|import| import.span == edit.span)) {
        removed.code = Some(joined);
        return;
    }
    let (offset, code) = match source.imports.last() {
        Some(last) => (last.span.end, format!("{separator}{joined}")),
        None => (source.outlines().first().map_or(0, |first| first.span.start), format!("{joined}{separator}")),
    };
    edits.insert(0, Edit { span: Span { start: offset, end: offset }, code: Some(code) });
    edits.sort_by_key(|edit| edit.span);
}

/// What is removed takes the spaces and the `;` after it along, and its line if it had that to itself.
fn removed_range(text: &str, span: Span, lines: Lines) -> (usize, usize) {
    let (before, rest) = (text[..span.start as usize].trim_end_matches([' ', '\t']), &text[span.end as usize..]);
    let rest = rest.trim_start_matches([' ', '\t', ';']);
    let next_line = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix('\n'));
    match next_line.filter(|_| before.ends_with('\n')) {
        Some(next_line) if lines == Lines::Tidy => (before.len(), text.len() - next_line.len()),
        Some(_) => (before.len(), text.len() - rest.len()),
        None => (span.start as usize, text.len() - rest.len()),
    }
}
