//! Shows `get()` as `get<Prices>()`.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Place;
use extractor::syntax::Span;
use lsp_types::{InlayHint, InlayHintKind, Range};

use super::document::Document;
use crate::verdict::{readable_key, split_key};

const LOOKUP_FUNCTIONS: [&str; 2] = ["get", "getOrNull"];

pub fn inferred_types(document: &Document, range: Range) -> Vec<InlayHint> {
    let visible = document.offset(range.start)..=document.offset(range.end);
    let source = document.analysis.workspace.source(document.file);
    let mut types: BTreeMap<u32, BTreeSet<String>> = BTreeMap::new();
    for description in document.descriptions() {
        let callee = source.callee_without_types(description.place.span);
        let Some(Span { end: offset, .. }) = callee.filter(|&it| LOOKUP_FUNCTIONS.contains(&source.slice(it))) else {
            continue;
        };
        for key in document.requested_keys(description.id).filter(|_| visible.contains(&offset)) {
            types.entry(offset).or_default().insert(readable_key(split_key(key.as_str()).0));
        }
    }
    let hint = |(offset, types): (u32, BTreeSet<String>)| {
        let position = document.range(Place { file: document.file, span: Span { start: offset, end: offset } }).start;
        let label = format!("<{}>", Vec::from_iter(types).join(" | "));
        InlayHint::new(position, label.into(), Some(InlayHintKind::Type), None, None, None, None, None)
    };
    types.into_iter().map(hint).collect()
}
