//! Files and places as the protocol spells them: URIs, and lines and UTF-16 units counted from 0.

use std::path::{Path, PathBuf};

use extractor::{Description, FileId, Name};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::analysis::Analysis;
use crate::verdict::{Location, Places, starts_of_lines};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

pub struct Uris {
    /// The root as the editor spells it, and with its links resolved.
    folders: [PathBuf; 2],
    /// How the editor spelled each file that it opened.
    spellings: FxHashMap<String, String>,
}

impl Uris {
    pub fn new(editors: &Path, resolved: &Path) -> Self {
        Self { folders: [editors.to_owned(), resolved.to_owned()], spellings: FxHashMap::default() }
    }

    /// The path in the analysis, if the file is inside the root.
    fn path(&self, uri: &str) -> Option<String> {
        let whole = path_of_uri(uri)?;
        let inside = self.folders.iter().find_map(|folder| whole.strip_prefix(folder).ok())?;
        let name = |part| if let std::path::Component::Normal(name) = part { name.to_str() } else { None };
        Some(inside.components().map(name).collect::<Option<Vec<_>>>()?.join("/"))
    }

    pub fn learn(&mut self, uri: &str) -> Option<String> {
        let path = self.path(uri)?;
        self.spellings.insert(path.clone(), uri.to_owned());
        Some(path)
    }

    pub fn uri(&self, path: &str) -> String {
        self.spellings.get(path).cloned().unwrap_or_else(|| {
            let whole = self.folders[0].join(path).to_string_lossy().into_owned();
            let whole = if cfg!(windows) { format!("/{}", whole.replace('\\', "/")) } else { whole };
            format!("file://{}", utf8_percent_encode(&whole, ESCAPED))
        })
    }

    pub fn location(&self, analysis: &Analysis, location: &Location) -> Value {
        json!({"uri": self.uri(&location.file), "range": range(analysis, location)})
    }
}

pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(path).decode_utf8_lossy();
    Some(PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}

pub fn range(analysis: &Analysis, location: &Location) -> Value {
    let workspace = &analysis.workspace;
    let text = workspace.file_id(&location.file).map_or("", |file| &workspace.source(file).text);
    let position = |offset: usize| {
        let line = text.get(..offset).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
        json!({"line": location.line - 1, "character": line.trim_start_matches('\u{feff}').encode_utf16().count()})
    };
    json!({"start": position(location.bytes.start), "end": position(location.bytes.end)})
}

/// The file that a request is about.
pub struct Document<'a> {
    pub analysis: &'a Analysis,
    pub uris: &'a Uris,
    pub places: Places<'a>,
    pub file: FileId,
}

impl<'a> Document<'a> {
    pub fn find(analysis: &'a Analysis, uris: &'a Uris, uri: &str) -> Option<Self> {
        Some(Self {
            analysis,
            uris,
            places: Places::new(analysis),
            file: analysis.workspace.file_id(&uris.path(uri)?)?,
        })
    }

    pub fn text(&self) -> &'a str {
        &self.analysis.workspace.source(self.file).text
    }

    /// The byte at a position. One past the end of a line, or of the file, stands for that end.
    pub fn offset(&self, position: &Value) -> Option<u32> {
        let (text, mut units) = (self.text(), position["character"].as_u64()? as usize);
        let start = starts_of_lines(text).get(position["line"].as_u64()? as usize).copied().unwrap_or(text.len());
        let before =
            text[start..].lines().next().unwrap_or_default().chars().take_while(|character| {
                units.checked_sub(character.len_utf16()).inspect(|&left| units = left).is_some()
            });
        Some((start + before.map(char::len_utf8).sum::<usize>()) as u32)
    }

    /// Of the wanted things at a position, those with the smallest place. A place holds several when code is shared.
    pub fn innermost(&self, position: &Value, is_wanted: impl Fn(Name) -> bool) -> Option<Vec<&'a Description>> {
        let offset = self.offset(position)?;
        let mut found = self.analysis.workspace.descriptions_in(self.file);
        found.retain(|it| (it.place.span.start..it.place.span.end).contains(&offset) && is_wanted(it.id));
        let length = |it: &Description| it.place.span.end - it.place.span.start;
        let shortest = found.iter().map(|it| length(it)).min()?;
        found.retain(|it| length(it) == shortest);
        Some(found)
    }

    /// The names in one column of a relation's rows that have an id in another.
    pub fn select(
        &self,
        relation: &'a str,
        (column, id): (usize, Name),
        wanted: usize,
    ) -> impl Iterator<Item = Name> + 'a {
        self.analysis.derivation.rows_where(relation, column, id).map(move |row| Name::from_number(row[wanted]))
    }

    pub fn keys_asked(&self, lookup: Name) -> impl Iterator<Item = Name> + 'a {
        self.select("requires", (1, lookup), 2)
    }

    pub fn is_lookup(&self, id: Name) -> bool {
        self.keys_asked(id).next().is_some()
    }

    pub fn is_definition(&self, id: Name) -> bool {
        self.select("definition", (0, id), 1).next().is_some()
    }
}
