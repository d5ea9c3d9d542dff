//! tree-sitter's Kotlin grammar on real text, as a check of edits that is independent of our own parser.

use rustc_hash::FxHashSet;

use super::{Language, SourceFile, Span, grammar};

/// The start of a part of `after` that has a syntax error, if more parts have one than in `before`.
///
/// The grammar rejects some valid Kotlin, so a declaration that it could not parse before is not held against the edit.
pub fn new_syntax_error(before: &str, after: &str) -> Option<u32> {
    let [before, after] = [before, after].map(|text| SourceFile::skim(text.to_owned(), Language::Kotlin));
    // The lexer's limits come first: tree-sitter does not survive nesting past them.
    if before.flaw().is_some() || after.flaw().is_some() {
        return after.flaw().filter(|_| before.flaw().is_none()).map(|flaw| flaw.span.start);
    }
    let (old, new) = (broken_parts(&before, &after), broken_parts(&after, &before));
    new.last().filter(|_| new.len() > old.len()).map(|part| part.start)
}

/// The package and imports, and then each top-level declaration with what follows it.
fn parts(file: &SourceFile) -> Vec<Span> {
    let first = file.text.len() - file.text.trim_start_matches('\u{feff}').len();
    let starts = [first as u32].into_iter().chain(file.outlines().iter().map(|outline| outline.span.start));
    let bounds: Vec<_> = starts.chain([file.text.len() as u32]).collect();
    bounds.array_windows().map(|&[start, end]| Span { start, end }).collect()
}

/// Among the parts that the other file does not have.
fn broken_parts(file: &SourceFile, other: &SourceFile) -> Vec<Span> {
    let unchanged: FxHashSet<_> = parts(other).into_iter().map(|part| other.slice(part)).collect();
    let is_broken = |text: &str| {
        grammar::parse(&format!("{text}\n"), Language::Kotlin).is_none_or(|tree| tree.root_node().has_error())
    };
    parts(file)
        .into_iter()
        .filter(|&part| !unchanged.contains(file.slice(part)) && is_broken(file.slice(part)))
        .collect()
}
