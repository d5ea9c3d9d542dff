//! Turns the ids in rows into places and words.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;

use datalog::{Column, ColumnType, Value};
use extractor::build::main_function;
use extractor::{FileId, Name, Place};
use rustc_hash::FxHashMap;

use super::selection::Selection;
use super::{Location, list_applications, readable_key, starts_of_lines};
use crate::analysis::Analysis;
use crate::checks::Form;
use crate::finding::split_variant;
use crate::rows::declaring_file;

/// Good until the analysis is next updated.
pub struct Places<'a> {
    pub analysis: &'a Analysis,
    /// `None` where nothing is filtered out.
    selection: Option<Selection<'a>>,
    line_starts: RefCell<FxHashMap<FileId, Vec<usize>>>,
}

impl<'a> Places<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { selection: Selection::of(analysis), ..Self::unfiltered(analysis) }
    }

    pub(super) fn unfiltered(analysis: &'a Analysis) -> Self {
        Self { analysis, selection: None, line_starts: RefCell::default() }
    }

    pub fn shows_file(&self, path: &str) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.has_file(path))
    }

    pub fn shows_finding(&self, finding: &super::Finding) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.has_finding(finding))
    }

    /// Whether the filter picks the application or library with this name.
    pub fn is_picked(&self, name: &str) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.has_name(name))
    }

    pub fn locate(&self, place: Place) -> Location {
        let (workspace, config) = (&self.analysis.workspace, &self.analysis.settings.config);
        if config.made(workspace.path(place.file)) {
            return self.start_of_file(&config.name);
        }
        let text = workspace.source(place.file).text.as_str();
        let mut line_starts = self.line_starts.borrow_mut();
        let starts = line_starts.entry(place.file).or_insert_with(|| starts_of_lines(text));
        let path = workspace.path(place.file);
        Location::in_text(path, self.analysis.settings.filter.shown_path(path), text, starts, place.span)
    }

    /// For a file that is no source, and so has no places.
    pub fn start_of_file(&self, path: &str) -> Location {
        Location {
            file: path.to_owned(),
            shown_file: self.analysis.settings.filter.shown_path(path),
            ..Location::nowhere()
        }
    }

    /// Where an id stands. A graph stands at its start call.
    pub fn place(&self, id: Name) -> Option<Place> {
        let workspace = &self.analysis.workspace;
        let start = || workspace.applications().iter().find(|application| application.graph == id);
        let main = || {
            let file = workspace.file_id(declaring_file(id)?)?;
            Some(Place { file, span: main_function(workspace.source(file))? })
        };
        let description = workspace.describe(id).or_else(|| workspace.describe(start()?.start));
        description.map(|description| description.place).or_else(main)
    }

    pub fn location(&self, id: Name) -> Option<Location> {
        self.place(id).map(|place| self.locate(place)).or_else(|| Some(self.start_of_file(declaring_file(id)?)))
    }

    pub fn label(&self, id: Name) -> &'static str {
        self.analysis.workspace.describe(id).map_or(id, |description| description.label).as_str()
    }

    /// The applications, or the library, that a graph stands for. Sorted, and empty if the filter picks none.
    pub fn graph_names(&self, graph: Name) -> Vec<&'static str> {
        let rows = self.analysis.db().graph_name().with_graph(graph);
        let mut names: Vec<_> = rows.map(|row| row.name.as_str()).collect();
        names.retain(|name| self.is_picked(name));
        names.sort_unstable();
        names
    }

    /// As [`list_applications`], but a project with many variants stands for all of them.
    pub fn abridged_applications(&self, names: &[impl AsRef<str>]) -> String {
        let listed: BTreeSet<_> = names.iter().map(AsRef::as_ref).collect();
        let abridged = listed.iter().map(|&name| {
            let all = self.analysis.workspace.applications().iter().map(|it| it.name.as_str());
            let variants: Vec<_> = all.filter(|other| split_variant(other).0 == split_variant(name).0).collect();
            if variants.len() > 2 && variants.iter().all(|it| listed.contains(it)) {
                split_variant(name).0
            } else {
                name
            }
        });
        list_applications(&Vec::from_iter(abridged.collect::<BTreeSet<_>>()))
    }

    pub fn show(&self, column: &Column, value: Value, form: Form) -> Cow<'static, str> {
        if column.kind == ColumnType::Number || form == Form::Full {
            return full_text(column, value);
        }
        let name = Name::from_number(value);
        match (form, column.kind.name()) {
            (Form::File, _) => self.location(name).unwrap_or_else(Location::nowhere).file.into(),
            (_, "Graph") => list_applications(&self.graph_names(name)).into(),
            (_, "Type" | "Key" | "Scope") => readable_key(name.as_str()).into(),
            (_, "Project") => name.as_str().into(),
            _ => self.label(name).into(),
        }
    }
}

/// A cell as the rules have it.
pub fn full_text(column: &Column, value: Value) -> Cow<'static, str> {
    match column.kind {
        ColumnType::Number => (value as i32).to_string().into(),
        _ => Name::from_number(value).as_str().into(),
    }
}

/// An id without the `~2` that tells its versions in several variants apart.
pub fn without_version(id: &str) -> String {
    let mut pieces = id.split('~');
    let first = pieces.next().unwrap_or_default();
    [first].into_iter().chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()))).collect()
}
