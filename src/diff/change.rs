//! A change as data. Every list is sorted, and each format is a renderer of it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Revision;
use crate::verdict::{Finding, Location, Severity, Summary};

/// Names of applications, of projects or of keys.
pub type Names = BTreeSet<&'static str>;

#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    pub base: Revision,
    pub applications: Delta,
    pub definitions: Vec<DefinitionChange>,
    pub rerouted: Vec<Reroute>,
    pub project_edges: Vec<EdgeChange>,
    pub new: Vec<Finding>,
    /// With their places in the base.
    pub fixed: Vec<Finding>,
    /// Of the whole build.
    pub summary: Transition<Summary>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        let lengths =
            [self.definitions.len(), self.rerouted.len(), self.project_edges.len(), self.new.len(), self.fixed.len()];
        self.applications.is_empty() && lengths == [0; 5]
    }

    pub fn has_new(&self, least: Severity) -> bool {
        self.new.iter().any(|finding| finding.severity >= least)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Added,
    Removed,
    Changed,
}

/// One definition as it is written, with all its variants laid over one another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Definition {
    /// Its own type, with ` @qualifier` if it has one.
    pub key: &'static str,
    pub kind: &'static str,
    /// `None` for the root.
    pub scope: Option<&'static str>,
    /// The class that it constructs, where that is certain.
    pub class: Option<&'static str>,
    /// Its other keys.
    pub bindings: Names,
    pub needs: Names,
    /// It is built while Koin starts.
    pub start_up: bool,
    pub project: &'static str,
    #[serde(flatten)]
    pub location: Location,
    /// The applications and libraries that load it.
    pub applications: Names,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct DefinitionChange {
    pub change: Direction,
    /// As it is now, or as it was if it is removed.
    #[serde(flatten)]
    pub definition: Definition,
    /// It is written on both sides, and is added or removed only by what the applications load.
    pub loading_only: bool,
    pub changes: Differences,
}

/// What differs between the two sides of one definition.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Differences {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Transition<&'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Transition<Option<&'static str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Transition<Option<&'static str>>>,
    /// Of all its keys, its own too.
    #[serde(skip_serializing_if = "Delta::is_empty")]
    pub bindings: Delta,
    #[serde(skip_serializing_if = "Delta::is_empty")]
    pub needs: Delta,
    /// The applications that build it while Koin starts.
    #[serde(skip_serializing_if = "Delta::is_empty")]
    pub start_up: Delta,
    /// Among those that exist on both sides.
    #[serde(skip_serializing_if = "Delta::is_empty")]
    pub applications: Delta,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Transition<T> {
    pub before: T,
    pub after: T,
}

impl<T: PartialEq> Transition<T> {
    pub fn between(before: T, after: T) -> Option<Self> {
        (before != after).then_some(Self { before, after })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Delta {
    pub added: Names,
    pub removed: Names,
}

impl Delta {
    pub fn between(before: &Names, after: &Names) -> Self {
        Self { added: after - before, removed: before - after }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

/// A key that another definition now answers.
#[derive(Debug, PartialEq, Serialize)]
pub struct Reroute {
    pub key: &'static str,
    /// The scope that is asked. `None` for the root.
    pub scope: Option<&'static str>,
    pub before: Provider,
    pub after: Provider,
    pub applications: Names,
    /// The lookups that get the new definition.
    pub lookups: Vec<Location>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Provider {
    /// The class that it constructs, or else its key.
    pub name: &'static str,
    #[serde(flatten)]
    pub location: Location,
}

/// A project that has begun, or has ceased, to get definitions from another.
#[derive(Debug, PartialEq, Serialize)]
pub struct EdgeChange {
    pub change: Direction,
    pub from: &'static str,
    pub to: &'static str,
    /// The first lookup that makes the edge: who makes it, the key that it requests, and its place.
    pub consumer: &'static str,
    pub key: &'static str,
    #[serde(flatten)]
    pub location: Location,
}
