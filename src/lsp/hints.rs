//! Shows `get()` as `get<Prices>()`.

use std::collections::{BTreeMap, BTreeSet};

use extractor::{Place, syntax::Span};
use serde_json::{Value, json};

use super::documents::{Document, range};
use crate::verdict::{readable_key, split_key};

const BARE_LOOKUPS: [&str; 2] = ["get", "getOrNull"];
const TYPE_HINT: u8 = 1;

pub fn types_of_bare_lookups(document: &Document, params: &Value) -> Option<Value> {
    let visible = document.offset(&params["range"]["start"])?..=document.offset(&params["range"]["end"])?;
    let mut types: BTreeMap<u32, BTreeSet<String>> = BTreeMap::new();
    for description in document.analysis.workspace.descriptions_in(document.file) {
        let Some(offset) = end_of_bare_name(document.text(), description.place.span) else { continue };
        for key in document.keys_asked(description.id).filter(|_| visible.contains(&offset)) {
            types.entry(offset).or_default().insert(readable_key(split_key(key.as_str()).0));
        }
    }
    let hints = types.into_iter().map(|(offset, types)| {
        let location = document.places.locate(Place { file: document.file, span: Span { start: offset, end: offset } });
        let label = format!("<{}>", Vec::from_iter(types).join(" | "));
        json!({"position": range(document.analysis, &location)["start"], "label": label, "kind": TYPE_HINT})
    });
    Some(hints.collect())
}

fn end_of_bare_name(text: &str, lookup: Span) -> Option<u32> {
    let call = text.get(lookup.start as usize..lookup.end as usize)?;
    let callee = &call[..call.find(['(', '{', '<']).filter(|&end| !call[end..].starts_with('<'))?].trim_end();
    BARE_LOOKUPS.contains(&callee.rsplit('.').next()?).then_some(lookup.start + callee.len() as u32)
}
