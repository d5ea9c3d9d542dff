//! A checked program.
#![allow(unused)]

use crate::{Diagnostic, Relation, RelationId, Source, SourceId, Subtype};

/// A checked and stratified program. Clones share it.
#[derive(Clone)]
pub struct Program;

impl Program {
    /// Gives the program and its warnings, or else every error. Order and split of the sources do not matter.
    pub fn compile(sources: &[Source]) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
        todo!()
    }

    /// This program and one more relation, which answers a goal such as `edge(a, b), !edge(b, a)` with a column for
    /// each named variable. The goal is the last source, and every other relation keeps its id.
    pub fn with_goal(&self, goal: Source) -> Result<(Program, RelationId), Vec<Diagnostic>> {
        todo!()
    }

    pub fn sources(&self) -> &[Source] {
        todo!()
    }

    pub fn source(&self, id: SourceId) -> &Source {
        todo!()
    }

    /// The relation with this name.
    pub fn find(&self, name: &str) -> Option<RelationId> {
        todo!()
    }

    pub fn relation(&self, id: RelationId) -> &Relation {
        todo!()
    }

    /// Every relation, in the order of declaration.
    pub fn relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> {
        std::iter::empty()
    }

    pub fn subtypes(&self) -> &[Subtype] {
        todo!()
    }

    /// Every place where a rule's body or an operator reads a relation.
    pub fn references(&self) -> impl Iterator<Item = (RelationId, crate::Span)> {
        std::iter::empty()
    }
}
