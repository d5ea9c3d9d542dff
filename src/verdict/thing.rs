//! A value of a row as a reader knows it: by a name, and a place if it has one.

use std::cmp::Ordering;
use std::fmt;

use datalog::{Column, Value};
use extractor::Name;
use serde::Serialize;

use super::{Location, Places, full_text, without_version};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Thing {
    pub name: String,
    #[serde(flatten)]
    pub location: Option<Location>,
}

impl Thing {
    fn order(&self) -> impl Ord {
        (self.location.as_ref().map(Location::order), &self.name)
    }
}

impl Ord for Thing {
    fn cmp(&self, other: &Self) -> Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for Thing {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(formatter, "{} ({location})", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}

impl Places<'_> {
    pub fn thing(&self, id: Name) -> Thing {
        match self.analysis.workspace.describe(self.original(id)) {
            Some(it) => Thing { name: it.label.to_string(), location: Some(self.locate(it.place)) },
            None => Thing { name: id.to_string(), location: None },
        }
    }

    /// A module's body, instance or copy has no place of its own, and stands for the module that has.
    pub fn original(&self, id: Name) -> Name {
        let db = self.analysis.db();
        let step = |&id: &Name| {
            let names = db.module().with_body(id).map(|row| row.name);
            let names = names.chain(db.instance().with_instance(id).map(|row| row.name));
            names.chain(db.module_copy().with_copy(id).map(|row| row.original)).find(|&other| other != id)
        };
        let mut candidates = std::iter::successors(Some(id), step).take(4);
        candidates.find(|&id| self.analysis.workspace.describe(id).is_some()).unwrap_or(id)
    }

    pub fn cell(&self, column: &Column, value: Value) -> Thing {
        let name = match column.kind.name() {
            "number" | "Type" | "Key" | "Scope" | "Project" => full_text(column, value).into(),
            "Unit" => without_version(Name::from_number(value).as_str()),
            "Graph" => match &self.graph_names(Name::from_number(value))[..] {
                [] => full_text(column, value).into(),
                names => self.abridged_applications(names),
            },
            _ => return self.thing(Name::from_number(value)),
        };
        Thing { name, location: None }
    }
}
