//! What a lookup requests and resolves to, and what a definition provides.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use lsp_types::{Hover, MarkupContent, MarkupKind, Position};

use super::capabilities::Client;
use super::document::Document;
use crate::verdict::{list_applications, readable_key, split_key};

pub fn describe(document: &Document, position: Position, client: Client) -> Option<Hover> {
    let found = document.innermost(position, |id| document.is_lookup(id) || document.is_definition(id))?;
    let writer = Writer { document, is_markdown: !client.prefers_plain_text };
    let mut definitions = BTreeSet::new();
    let mut providers: BTreeMap<&str, BTreeSet<Name>> = BTreeMap::new();
    for id in found.iter().map(|description| description.id) {
        if document.is_definition(id) {
            definitions.insert(writer.definition(id));
        }
        for key in document.requested_keys(id) {
            providers.entry(key.as_str()).or_default().extend(document.providers(id));
        }
    }
    let lookups = providers.iter().map(|(key, definitions)| writer.lookup(key, definitions));
    let value = definitions.into_iter().chain(lookups).collect::<Vec<_>>().join("\n\n---\n\n");
    let kind = if writer.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    Some(Hover { contents: MarkupContent { kind, value }.into(), range: Some(document.range(found[0].place)) })
}

struct Writer<'a> {
    document: &'a Document<'a>,
    is_markdown: bool,
}

impl Writer<'_> {
    fn lookup(&self, key: &str, definitions: &BTreeSet<Name>) -> String {
        let providers: BTreeSet<_> = definitions.iter().map(|&id| self.definition(id)).collect();
        match providers.is_empty() {
            true => format!("Requests {}, which no loaded definition is known to provide.", self.key(key)),
            false => format!("Requests {}, and gets:\n\n{}", self.key(key), Vec::from_iter(providers).join("\n\n")),
        }
    }

    fn definition(&self, id: Name) -> String {
        let (db, places) = (self.document.db, &self.document.places);
        let kind = db.definition().with_definition(id).next().map_or("definition", |row| row.kind.as_str());
        let scope =
            |scope: &str| if scope == crate::rows::ROOT { "root".to_owned() } else { self.code(&readable_key(scope)) };
        let homes = || db.home_module().with_definition(id);
        let applications =
            Vec::from_iter(homes().flat_map(|row| places.graph_names(row.graph)).collect::<BTreeSet<_>>());
        let applications = if applications.is_empty() {
            "none loads it".to_owned()
        } else {
            self.code(&list_applications(&applications))
        };
        let lines: [(_, BTreeSet<_>); 4] = [
            ("Provides", db.provides().with_definition(id).map(|row| self.key(row.key.as_str())).collect()),
            ("Scope", db.scope().with_definition(id).map(|row| scope(row.scope.as_str())).collect()),
            ("Module", homes().map(|row| self.code(places.label(row.name))).collect()),
            ("Applications", [applications].into()),
        ];
        let lines = lines.into_iter().filter(|(_, values)| !values.is_empty());
        let lines = lines.map(|(title, values)| format!("\n- {title}: {}", Vec::from_iter(values).join(", ")));
        let bold = if self.is_markdown { "**" } else { "" };
        format!("{bold}{kind}{bold} {}{}", self.code(places.label(id)), lines.collect::<String>())
    }

    fn key(&self, key: &str) -> String {
        match split_key(key) {
            (class, Some(qualifier)) => format!("{} with the qualifier {}", self.code(class), self.code(qualifier)),
            (class, None) => self.code(class),
        }
    }

    /// In Markdown a code span, fenced so that nothing in a user's text is read as markup.
    fn code(&self, text: &str) -> String {
        let text = text.replace(['\n', '\r'], " ");
        match text.split(|character| character != '`').map(str::len).max().unwrap_or(0) {
            _ if !self.is_markdown => text,
            0 => format!("`{text}`"),
            longest => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
        }
    }
}
