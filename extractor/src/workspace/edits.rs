//! How two versions of a file differ, in terms of what a link can have read.

use kotlin::index::{File, Read};
use kotlin::semantics::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::koin::Relevant;
use crate::syntax::Span;
use crate::{FileId, Name};

pub(super) struct Edit {
    pub file: FileId,
    pub reads: Vec<Read>,
    old: Option<File>,
    /// The bytes of the old text that were replaced.
    replaced: Span,
    growth: i64,
}

impl Edit {
    pub fn new(file: FileId, old: Option<File>, new: Option<&File>) -> Self {
        let reads = changed_reads(old.as_ref(), new);
        let old_text = old.as_ref().map_or(&[][..], |file| file.source.text.as_bytes());
        let new_text = new.map_or(&[][..], |file| file.source.text.as_bytes());
        let prefix = old_text.iter().zip(new_text).take_while(|(old, new)| old == new).count();
        let suffix = old_text[prefix..]
            .iter()
            .rev()
            .zip(new_text[prefix..].iter().rev())
            .take_while(|(old, new)| old == new)
            .count();
        let replaced = Span { start: prefix as u32, end: (old_text.len() - suffix) as u32 };
        let growth = new_text.len() as i64 - old_text.len() as i64;
        Self { file, reads, old, replaced, growth }
    }

    /// Where a span of the old text is now. `None` if the edit touched it.
    pub fn moved(&self, span: Span) -> Option<Span> {
        let shift = |offset: u32| (i64::from(offset) + self.growth) as u32;
        if span.end <= self.replaced.start {
            Some(span)
        } else {
            (span.start >= self.replaced.end).then(|| Span { start: shift(span.start), end: shift(span.end) })
        }
    }

    pub fn old(&self) -> Option<&File> {
        self.old.as_ref()
    }
}

/// Comments and layout change nothing that a link reads.
fn changed_reads(old: Option<&File>, new: Option<&File>) -> Vec<Read> {
    let [before, after] = [old, new].map(|file| file.map(readable_spans).unwrap_or_default());
    let surroundings = |file: &File| {
        let imports = file.source.imports.iter().map(|import| (import.parent, import.name, import.alias));
        (imports.collect::<Vec<_>>(), file.relevance().is_some())
    };
    let comparable = old.zip(new).filter(|(old, new)| surroundings(old) == surroundings(new));
    let is_same = |(was, is): (&Span, &Span)| {
        comparable.is_some_and(|(old, new)| {
            old.source.slice(*was) == new.source.slice(*is) || old.source.token_hash(*was) == new.source.token_hash(*is)
        })
    };
    let has_changed = |read: &&Read| {
        let both = before.get(read).zip(after.get(read));
        both.is_none_or(|(was, is)| was.len() != is.len() || !was.iter().zip(is).all(is_same))
    };
    before.keys().chain(after.keys().filter(|read| !before.contains_key(read))).filter(has_changed).copied().collect()
}

/// Each thing in a file that a link can read, with its text.
fn readable_spans(file: &File) -> FxHashMap<Read, Vec<Span>> {
    let mut spans = FxHashMap::<_, Vec<_>>::default();
    if file.source_set.is_none() {
        return spans;
    }
    let package = file.source.package;
    let mut add = |read, span| spans.entry(read).or_default().push(span);
    for (index, outline) in file.source.outlines().iter().enumerate() {
        let symbols = Symbol::top_level(file, index).descendants();
        let mut codes: Vec<_> = symbols
            .iter()
            .flat_map(|symbol| symbol.declaration().codes().map(|code| (code.span, symbol.name())))
            .collect();
        codes.sort_unstable();
        let mut start = outline.span.start;
        for (span, member) in codes {
            add(Read::header(package, outline.name), Span { start: start.min(span.start), end: span.start });
            add(Read::code(package, outline.name, member), span);
            start = span.end;
        }
        add(Read::header(package, outline.name), Span { start: start.min(outline.span.end), end: outline.span.end });
    }
    spans.extend([Read::package(package), Read::package_root(file.package_root())].map(|read| (read, Vec::new())));
    spans
}

/// The imports that only one of two versions has.
pub(super) fn changed_imports(old: Option<&File>, new: Option<&File>) -> Vec<(Name, Option<Name>)> {
    let imports = |file: Option<&File>| -> FxHashSet<_> {
        file.into_iter().flat_map(|file| &file.source.imports).map(|import| (import.parent, import.name)).collect()
    };
    imports(old).symmetric_difference(&imports(new)).copied().collect()
}
