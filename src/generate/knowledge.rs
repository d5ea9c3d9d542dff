//! The rows that the generator reads, and the reasons it has found to stop.

use std::cell::RefCell;
use std::collections::BTreeSet;

use datalog::Row;
use extractor::build::Project;
use extractor::{Name, Place};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::verdict::Places;

pub struct Knowledge<'a> {
    pub analysis: &'a Analysis,
    places: Places<'a>,
    spellings: FxHashMap<Name, Vec<(&'static str, &'static str)>>,
    /// By file, line and column.
    stops: RefCell<BTreeSet<(String, u32, u32, String)>>,
}

/// A source set, which need not have files yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Home {
    pub project: Name,
    pub source_set: &'static str,
}

pub fn name(row: &Row, column: usize) -> Name {
    Name::from_number(row[column])
}

pub fn text(row: &Row, column: usize) -> &'static str {
    name(row, column).as_str()
}

impl<'a> Knowledge<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut spellings = FxHashMap::<_, Vec<_>>::default();
        for row in analysis.derivation.rows("spelling") {
            spellings.entry(name(row, 0)).or_default().push((text(row, 1), text(row, 2)));
        }
        let knowledge = Self { analysis, places: Places::new(analysis), spellings, stops: RefCell::default() };
        for row in knowledge.all("unreadable_header") {
            knowledge.stop(name(row, 0), "this does not parse, and may hide a definition or a parameter");
        }
        knowledge
    }

    pub fn all(&self, relation: &str) -> impl Iterator<Item = &'a Row> {
        self.analysis.derivation.rows(relation)
    }

    /// The rows that begin with a subject.
    pub fn about(&self, relation: &str, subject: Name) -> impl Iterator<Item = &'a Row> {
        self.analysis.derivation.rows_where(relation, 0, subject)
    }

    /// The rows about a subject, by the position in their second column.
    pub fn in_order(&self, relation: &str, subject: Name) -> Vec<&'a Row> {
        let mut rows: Vec<_> = self.about(relation, subject).collect();
        rows.sort_unstable_by_key(|row| row[1]);
        rows
    }

    /// The second column of the row about a subject, or nothing.
    pub fn value(&self, relation: &str, subject: Name) -> &'static str {
        self.about(relation, subject).map(|row| text(row, 1)).min().unwrap_or_default()
    }

    pub fn spelling(&self, subject: Name, aspect: &str) -> Option<&'static str> {
        self.spellings.get(&subject)?.iter().find(|(known, _)| *known == aspect).map(|(_, text)| *text)
    }

    pub fn is(&self, subject: Name, flag: &str) -> bool {
        self.spelling(subject, flag).is_some()
    }

    pub fn home(&self, subject: Name) -> Option<Home> {
        self.about("home", subject).next().map(|row| Home { project: name(row, 1), source_set: text(row, 2) })
    }

    pub fn project(&self, name: Name) -> Option<&'a Project> {
        self.analysis.workspace.layout().projects.iter().find(|project| project.name == name)
    }

    pub fn place(&self, subject: Name) -> Option<Place> {
        self.places.place(subject)
    }

    /// The path and offset, which is the order in which the compiler meets declarations.
    pub fn source_order(&self, subject: Name) -> Option<(&'a str, u32)> {
        self.place(subject).map(|place| (self.analysis.workspace.path(place.file), place.span.start))
    }

    pub fn stop(&self, subject: Name, reason: &str) {
        let at = self.places.location(subject).unwrap_or_else(crate::verdict::Location::nowhere);
        self.stops.borrow_mut().insert((at.file, at.line, at.column, reason.to_owned()));
    }

    /// Stops for each obstacle of something that is being written.
    pub fn mind_obstacles(&self, subject: Name) {
        self.about("obstacle", subject).for_each(|row| self.stop(subject, text(row, 1)));
    }

    pub fn into_stops(self) -> Vec<String> {
        let stops = self.stops.into_inner().into_iter();
        stops.map(|(file, line, column, reason)| format!("{file}:{line}:{column}: {reason}")).collect()
    }
}
