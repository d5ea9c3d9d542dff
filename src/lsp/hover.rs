//! What a lookup asks for and gets, and what a definition provides.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use serde_json::{Value, json};

use super::documents::{Document, range};
use crate::verdict::{list_applications, readable_key, split_key};

pub fn describe(document: &Document, params: &Value) -> Option<Value> {
    let found = document.innermost(&params["position"], |id| document.is_lookup(id) || document.is_definition(id))?;
    let mut sections = BTreeSet::new();
    let mut answers: BTreeMap<&str, BTreeSet<Name>> = BTreeMap::new();
    for id in found.iter().map(|description| description.id) {
        if document.is_definition(id) {
            sections.insert(definition(document, id));
        }
        for key in document.keys_asked(id) {
            answers.entry(key.as_str()).or_default().extend(document.select("answer", (1, id), 2));
        }
    }
    let lookups = answers.iter().map(|(key, definitions)| lookup(document, key, definitions));
    let text = sections.into_iter().chain(lookups).collect::<Vec<_>>().join("\n\n---\n\n");
    let range = range(document.analysis, &document.places.locate(found[0].place));
    Some(json!({"contents": {"kind": "markdown", "value": text}, "range": range}))
}

fn lookup(document: &Document, key: &str, definitions: &BTreeSet<Name>) -> String {
    let providers: BTreeSet<_> = definitions.iter().map(|&id| definition(document, id)).collect();
    match providers.is_empty() {
        true => format!("Asks for {}, which no loaded definition in sight provides.", spelled(key)),
        false => format!("Asks for {}, and gets:\n\n{}", spelled(key), Vec::from_iter(providers).join("\n\n")),
    }
}

fn definition(document: &Document, id: Name) -> String {
    let column = |relation, wanted| document.select(relation, (0, id), wanted);
    let kind = column("definition", 1).next().map_or("definition", Name::as_str);
    let scope =
        |scope: Name| if scope.as_str() == "_root_" { "root".to_owned() } else { code(&readable_key(scope.as_str())) };
    let applications: BTreeSet<_> =
        column("home_module", 2).flat_map(|graph| document.places.graph_names(graph)).collect();
    let applications = (!applications.is_empty()).then(|| code(&list_applications(&Vec::from_iter(applications))));
    let lines: [(_, BTreeSet<_>); 4] = [
        ("Provides", column("provides", 1).map(|key| spelled(key.as_str())).collect()),
        ("Scope", column("scope", 1).map(scope).collect()),
        ("Module", column("home_module", 1).map(|module| code(document.places.label(module))).collect()),
        ("Applications", [applications.unwrap_or_else(|| "none loads it".to_owned())].into()),
    ];
    let lines = lines.into_iter().filter(|(_, values)| !values.is_empty());
    let lines = lines.map(|(title, values)| format!("\n- {title}: {}", Vec::from_iter(values).join(", ")));
    format!("**{kind}** {}{}", code(document.places.label(id)), lines.collect::<String>())
}

fn spelled(key: &str) -> String {
    match split_key(key) {
        (class, Some(qualifier)) => format!("{} with the qualifier {}", code(class), code(qualifier)),
        (class, None) => code(class),
    }
}

/// A code span, fenced so that nothing in a user's text is read as Markdown.
fn code(text: &str) -> String {
    let text = text.replace(['\n', '\r'], " ");
    match text.split(|character| character != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
    }
}
