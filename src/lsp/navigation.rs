//! From a lookup to its providers, and from a definition to its consumers.

use extractor::Name;
use serde_json::Value;

use super::documents::Document;

pub fn providers(document: &Document, params: &Value) -> Option<Value> {
    let lookups = document.innermost(&params["position"], |id| document.is_lookup(id))?;
    Some(locations(document, lookups.iter().flat_map(|lookup| document.select("answer", (1, lookup.id), 2))))
}

pub fn consumers(document: &Document, params: &Value) -> Option<Value> {
    let position = &params["position"];
    // A definition's place is one word, such as `single`, so the rest of its line counts too.
    let on_line = || {
        let mut found = document.analysis.workspace.descriptions_in(document.file);
        found.retain(|it| {
            document.is_definition(it.id) && position["line"] == document.places.locate(it.place).line - 1
        });
        found
    };
    let definitions = document.innermost(position, |id| document.is_definition(id)).unwrap_or_else(on_line);
    let lookups = definitions.iter().flat_map(|definition| document.select("answer", (2, definition.id), 1));
    let themselves = definitions.iter().map(|it| it.id).filter(|_| params["context"]["includeDeclaration"] == true);
    Some(locations(document, lookups.chain(themselves)))
}

fn locations(document: &Document, ids: impl Iterator<Item = Name>) -> Value {
    let mut locations: Vec<_> = ids.filter_map(|id| document.places.location(id)).collect();
    locations.sort_by(|a, b| a.order().cmp(&b.order()));
    locations.dedup();
    locations.iter().map(|location| document.uris.location(document.analysis, location)).collect()
}
