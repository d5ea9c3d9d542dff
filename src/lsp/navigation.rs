//! From a lookup to its providers, and from a definition to its consumers.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use lsp_types::{CodeLens, Command, Definition, DefinitionResponse, Location, Position, Range, ReferenceContext};
use serde_json::json;

use super::document::Document;

/// VS Code's command for a list of places, which LSP4IJ has too.
const SHOW_REFERENCES: &str = "editor.action.showReferences";
const NAMED_CONSUMERS: usize = 3;

pub fn providers(document: &Document, position: Position) -> Option<DefinitionResponse> {
    let lookups = document.innermost(position, |id| document.is_lookup(id))?;
    let found = locations(document, lookups.iter().flat_map(|lookup| document.providers(lookup.id)));
    Some(Definition::LocationList(found).into())
}

pub fn consumers(document: &Document, position: Position, context: ReferenceContext) -> Vec<Location> {
    // A definition's place is one word, such as `single`, so the rest of its line counts too.
    let on_line = || {
        let mut found = document.descriptions();
        found.retain(|it| document.is_definition(it.id) && document.range(it.place).start.line == position.line);
        found
    };
    let definitions = document.innermost(position, |id| document.is_definition(id)).unwrap_or_else(on_line);
    let lookups = definitions.iter().flat_map(|definition| document.lookups(definition.id));
    locations(document, lookups.chain(definitions.iter().map(|it| it.id).filter(|_| context.include_declaration)))
}

/// A lens above each definition, which names who needs it and leads to their lookups.
pub fn consumer_lenses(document: &Document) -> Vec<CodeLens> {
    let mut by_place: BTreeMap<Range, Vec<Name>> = BTreeMap::new();
    for definition in document.descriptions().into_iter().filter(|it| document.is_definition(it.id)) {
        by_place.entry(document.range(definition.place)).or_default().push(definition.id);
    }
    let uri = document.uris.uri(document.analysis.workspace.path(document.file));
    let lens = |(range, definitions): (Range, Vec<Name>)| {
        let lookups: Vec<_> = definitions.iter().flat_map(|&id| document.lookups(id)).collect();
        let arguments = vec![json!(uri), json!(range.start), json!(locations(document, lookups.iter().copied()))];
        let title = lens_title(document, &definitions, &lookups);
        let command = Command { title, tooltip: None, command: SHOW_REFERENCES.to_owned(), arguments: Some(arguments) };
        CodeLens { range, command: Some(command), data: None }
    };
    by_place.into_iter().map(lens).collect()
}

fn lens_title(document: &Document, definitions: &[Name], lookups: &[Name]) -> String {
    let rows = lookups.iter().flat_map(|&lookup| document.db.requires().with_lookup(lookup));
    let names = Vec::from_iter(rows.map(|row| document.places.label(row.consumer)).collect::<BTreeSet<_>>());
    let is_loaded = |&id: &Name| document.db.home_module().with_definition(id).next().is_some();
    match names.split_at(names.len().min(NAMED_CONSUMERS)) {
        ([], _) if definitions.iter().any(is_loaded) => "No known lookup needs this".to_owned(),
        ([], _) => "No application is known to load this".to_owned(),
        (named, []) => format!("Needed by {}", named.join(", ")),
        (named, rest) => format!("Needed by {} and {} more", named.join(", "), rest.len()),
    }
}

fn locations(document: &Document, ids: impl Iterator<Item = Name>) -> Vec<Location> {
    let mut locations: Vec<_> = ids.filter_map(|id| document.places.location(id)).collect();
    locations.sort_by(|a, b| a.order().cmp(&b.order()));
    locations.dedup();
    locations.iter().map(|location| document.uris.location(document.analysis, location)).collect()
}
