//! A running program.
#![allow(unused)]

use std::sync::Arc;

use crate::{Program, RelationId, Row, Span, Symbols, Value};

#[derive(Clone, Debug)]
pub struct Options {
    /// Threads that share the dataflow. Results do not depend on it.
    pub workers: usize,
    /// The most rows that one join may produce in one commit.
    pub row_limit: u64,
    /// The most rounds that a recursion may take.
    pub round_limit: u32,
    /// Treats every relation that the outputs need as an output too, which row counts and proofs need.
    pub keep_intermediates: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { workers: 1, row_limit: 10_000_000, round_limit: 100_000, keep_intermediates: false }
    }
}

/// A row that an output gained or lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub relation: RelationId,
    pub row: Row,
    pub added: bool,
}

/// A rule ran away. The engine is of no further use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineError {
    pub relation: RelationId,
    /// The rule, or the relation's declaration.
    pub span: Span,
    /// Names the relation and the limit.
    pub message: String,
}

impl std::fmt::Display for EngineError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for EngineError {}

/// Why a row holds.
#[derive(Clone, Debug)]
pub struct Proof {
    pub relation: RelationId,
    pub row: Row,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The caller inserted it.
    Input,
    /// The rule, fact or `.operator` at this place gives it.
    Rule { span: Span, premises: Vec<Premise> },
}

#[derive(Clone, Debug)]
pub enum Premise {
    Holds(Arc<Proof>),
    /// No row matches. `None` is a wildcard.
    Absent {
        relation: RelationId,
        pattern: Vec<Option<Value>>,
    },
    /// The aggregate at this place has this value.
    Aggregate {
        span: Span,
        value: Value,
    },
}

/// Keeps the chosen relations of a program up to date as facts change. It is `Send` and `Sync`.
pub struct Engine;

impl Engine {
    /// Returns at once: the workers build the dataflow while the caller gathers facts.
    pub fn new(program: &Program, outputs: &[RelationId], symbols: Arc<dyn Symbols>, options: &Options) -> Self {
        todo!()
    }

    pub fn program(&self) -> &Program {
        todo!()
    }

    /// Whether the outputs depend on this relation. Facts of other inputs are only stored, for `rows`.
    pub fn reads(&self, relation: RelationId) -> bool {
        todo!()
    }

    /// Adds a fact to an input. A fact inserted twice needs two removals.
    pub fn insert(&mut self, input: RelationId, row: &[Value]) {
        todo!()
    }

    /// Undoes one [`Engine::insert`].
    pub fn remove(&mut self, input: RelationId, row: &[Value]) {
        todo!()
    }

    /// Applies the changes since the last commit, and gives the outputs' changes.
    pub fn commit(&mut self) -> Result<Vec<Change>, EngineError> {
        todo!()
    }

    /// The rows of an output or an input, in no particular order.
    pub fn rows(&self, relation: RelationId) -> impl Iterator<Item = &Row> {
        std::iter::empty()
    }

    /// The rows with this value in this column. The first call builds an index, which commits then maintain.
    pub fn rows_where(&self, relation: RelationId, column: usize, value: Value) -> impl Iterator<Item = &Row> {
        std::iter::empty()
    }

    pub fn contains(&self, relation: RelationId, row: &[Value]) -> bool {
        todo!()
    }

    /// The number of rows of each input and output.
    pub fn row_counts(&self) -> Vec<(RelationId, usize)> {
        todo!()
    }

    /// A derivation of a row, if it holds. Needs [`Options::keep_intermediates`].
    pub fn prove(&self, relation: RelationId, row: &[Value]) -> Option<Arc<Proof>> {
        todo!()
    }
}
