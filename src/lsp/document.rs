//! The file that a request is about, and its positions: lines and UTF-16 units, counted from 0.

use extractor::{Description, FileId, Name, Place};
use lsp_types::{Position, Range, Uri};

use super::uris::Uris;
use crate::analysis::Analysis;
use crate::rows::Database;
use crate::verdict::{Location, Places, starts_of_lines};

pub fn range(analysis: &Analysis, location: &Location) -> Range {
    let workspace = &analysis.workspace;
    let text = workspace.file_id(&location.file).map_or("", |file| &workspace.source(file).text);
    let position = |offset: usize| {
        let line = text.get(..offset).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
        Position::new(location.line - 1, line.trim_start_matches('\u{feff}').encode_utf16().count() as u32)
    };
    Range::new(position(location.bytes.start), position(location.bytes.end))
}

pub struct Document<'a> {
    pub analysis: &'a Analysis,
    pub db: Database<'a>,
    pub uris: &'a Uris,
    pub places: Places<'a>,
    pub file: FileId,
}

impl<'a> Document<'a> {
    pub fn find(analysis: &'a Analysis, uris: &'a Uris, uri: &Uri) -> Option<Self> {
        let file = analysis.workspace.file_id(&uris.path(uri)?)?;
        Some(Self { analysis, db: analysis.db(), uris, places: Places::new(analysis), file })
    }

    pub fn text(&self) -> &'a str {
        &self.analysis.workspace.source(self.file).text
    }

    pub fn range(&self, place: Place) -> Range {
        range(self.analysis, &self.places.locate(place))
    }

    /// The byte at a position. One past the end of a line, or of the file, stands for that end.
    pub fn offset(&self, position: Position) -> u32 {
        let (text, mut units) = (self.text(), position.character as usize);
        let start = starts_of_lines(text).get(position.line as usize).copied().unwrap_or(text.len());
        let line = text[start..].lines().next().unwrap_or_default();
        let before = line.chars().take_while(|it| units.checked_sub(it.len_utf16()).map(|left| units = left).is_some());
        (start + before.map(char::len_utf8).sum::<usize>()) as u32
    }

    pub fn descriptions(&self) -> Vec<&'a Description> {
        self.analysis.workspace.descriptions_in(self.file)
    }

    /// Of the wanted ids at a position, those with the smallest span. Shared code has several ids at one place.
    pub fn innermost(&self, position: Position, is_wanted: impl Fn(Name) -> bool) -> Option<Vec<&'a Description>> {
        let (offset, mut found) = (self.offset(position), self.descriptions());
        found.retain(|it| (it.place.span.start..it.place.span.end).contains(&offset) && is_wanted(it.id));
        let length = |it: &Description| it.place.span.end - it.place.span.start;
        let shortest = found.iter().map(|it| length(it)).min()?;
        found.retain(|it| length(it) == shortest);
        Some(found)
    }

    pub fn requested_keys(&self, lookup: Name) -> impl Iterator<Item = Name> + 'a {
        self.db.requires().with_lookup(lookup).map(|row| row.key)
    }

    pub fn providers(&self, lookup: Name) -> impl Iterator<Item = Name> + 'a {
        self.db.answer().with_lookup(lookup).map(|row| row.definition)
    }

    /// The lookups that resolve to a definition.
    pub fn lookups(&self, definition: Name) -> impl Iterator<Item = Name> + 'a {
        self.db.answer().with_definition(definition).map(|row| row.lookup)
    }

    pub fn is_lookup(&self, id: Name) -> bool {
        self.requested_keys(id).next().is_some()
    }

    pub fn is_definition(&self, id: Name) -> bool {
        self.db.definition().with_definition(id).next().is_some()
    }
}
