//! A version catalog, as the tree of its accessors.

use rustc_hash::FxHashMap;
use toml::{Table, Value};

#[derive(Default)]
pub struct Catalog {
    children: FxHashMap<String, Catalog>,
    /// A version, `group:artifact:version` of a library or of each in a bundle, or a plugin's `id:version`.
    pub entries: Vec<String>,
}

/// Aliases with more parts than this are left out, which bounds the tree's depth.
const MAX_PARTS: usize = 32;

impl Catalog {
    /// Keeps what it can of a file with errors.
    pub fn parse(text: &str, report: impl FnOnce(&str)) -> Self {
        let table = text.parse::<Table>().unwrap_or_else(|error| {
            report(&format!("is not valid TOML: {}", error.message()));
            salvage(text)
        });
        let section = |name: &str| table.get(name).and_then(Value::as_table).into_iter().flatten();
        let mut catalog = Self::default();
        for (alias, version) in section("versions") {
            catalog.insert("versions", alias, vec![catalog.version(Some(version))]);
        }
        for (alias, library) in section("libraries") {
            catalog.insert("", alias, catalog.coordinates(library).into_iter().collect());
        }
        for (alias, plugin) in section("plugins") {
            catalog.insert("plugins", alias, catalog.coordinates(plugin).into_iter().collect());
        }
        for (alias, bundle) in section("bundles") {
            let members = bundle.as_array().into_iter().flatten().filter_map(|member| catalog.find(member.as_str()?));
            let entries = members.filter_map(|library| library.entries.first().cloned()).collect();
            catalog.insert("bundles", alias, entries);
        }
        catalog
    }

    pub fn find(&self, alias: &str) -> Option<&Self> {
        alias.split(['-', '_', '.']).try_fold(self, |node, part| node.children.get(part))
    }

    fn insert(&mut self, section: &str, alias: &str, entries: Vec<String>) {
        let parts = std::iter::once(section).chain(alias.split(['-', '_', '.'])).filter(|part| !part.is_empty());
        let leaf = parts.take(MAX_PARTS).fold(self, |node, part| node.children.entry(part.to_owned()).or_default());
        leaf.entries = entries;
    }

    fn coordinates(&self, entry: &Value) -> Option<String> {
        if let Some(text) = entry.as_str() {
            return Some(text.to_owned());
        }
        let field = |name: &str| entry.get(name).and_then(Value::as_str);
        let version = self.version(entry.get("version"));
        Some(match field("module").or(field("id")) {
            Some(module) => format!("{module}:{version}"),
            None => format!("{}:{}:{version}", field("group")?, field("name")?),
        })
    }

    fn version(&self, version: Option<&Value>) -> String {
        let text = version.and_then(|version| match version.get("ref").and_then(Value::as_str) {
            Some(alias) => self.find("versions")?.find(alias)?.entries.first().map(String::as_str),
            None => {
                ["prefer", "strictly", "require"].iter().find_map(|key| version.get(key)).unwrap_or(version).as_str()
            }
        });
        let is_strict = version.is_some_and(|it| it.get("strictly").is_some() && it.get("prefer").is_none());
        text.unwrap_or_default().to_owned() + if is_strict { "!!" } else { "" }
    }
}

/// The entries that are valid on their own line.
fn salvage(text: &str) -> Table {
    let (mut table, mut section) = (Table::new(), "");
    for line in text.lines().map(str::trim) {
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = name;
        } else if let (Ok(entry), Value::Table(entries)) =
            (line.parse::<Table>(), table.entry(section).or_insert_with(|| Table::new().into()))
        {
            entries.extend(entry);
        }
    }
    table
}
