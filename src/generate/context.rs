//! The rows that the generator reads, and the problems that it has found.

use std::cell::RefCell;
use std::collections::BTreeSet;

use extractor::build::Project;
use extractor::{Name, Place};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::rows::Database;
use crate::verdict::{Location, Places};

pub struct Context<'a> {
    pub analysis: &'a Analysis,
    pub db: Database<'a>,
    places: Places<'a>,
    spellings: FxHashMap<Name, Vec<(&'static str, &'static str)>>,
    problems: RefCell<BTreeSet<Problem>>,
}

/// A place for which no right code can be written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

/// A source set, which need not have files yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Home {
    pub project: Name,
    pub source_set: &'static str,
}

impl<'a> Context<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let (db, mut spellings) = (analysis.db(), FxHashMap::<_, Vec<_>>::default());
        for row in db.spelling().iter() {
            spellings.entry(row.subject).or_default().push((row.aspect.as_str(), row.text.as_str()));
        }
        let context = Self { analysis, db, places: Places::new(analysis), spellings, problems: RefCell::default() };
        for row in db.unreadable_header().iter() {
            context.refuse(row.header, "this does not parse, and may hide a definition or a parameter");
        }
        context
    }

    /// How a definition's object is made, such as `class` or `member`, and what is called for it.
    pub fn recipe(&self, id: Name) -> (&'static str, &'static str) {
        self.db.recipe().with_recipe(id).map(|row| (row.form.as_str(), row.callee.as_str())).min().unwrap_or_default()
    }

    pub fn spelling(&self, subject: Name, aspect: &str) -> Option<&'static str> {
        self.spellings.get(&subject)?.iter().find(|(known, _)| *known == aspect).map(|(_, text)| *text)
    }

    pub fn is(&self, subject: Name, flag: &str) -> bool {
        self.spelling(subject, flag).is_some()
    }

    pub fn home(&self, subject: Name) -> Option<Home> {
        let row = self.db.home().with_subject(subject).next()?;
        Some(Home { project: row.project, source_set: row.source_set.as_str() })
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

    pub fn refuse(&self, subject: Name, reason: &str) {
        self.problems.borrow_mut().insert(Problem::new(self.places.location(subject), reason));
    }

    /// Refuses for each obstacle of something that is being written.
    pub fn report_obstacles(&self, subject: Name) {
        self.db.obstacle().with_subject(subject).for_each(|row| self.refuse(subject, row.reason.as_str()));
    }

    pub fn into_problems(self) -> BTreeSet<Problem> {
        self.problems.into_inner()
    }
}

impl Problem {
    pub fn new(location: Option<Location>, message: &str) -> Self {
        let Location { file, line, column, .. } = location.unwrap_or_else(Location::nowhere);
        Self { file, line, column, message: message.to_owned() }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}
