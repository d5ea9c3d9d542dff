//! A running program.

mod proof;
mod search;
mod table;

pub use proof::{Premise, Proof, Reason};

use std::sync::Arc;

use table::Table;

use crate::dataflow::Worker;
use crate::plan::Plan;
use crate::record::{Diff, to_row};
use crate::{ColumnType, Program, Relation, RelationId, Row, Span, Symbols, Value};

#[derive(Clone, Debug)]
pub struct Options {
    /// Sorts the indexes after each commit, so that the next costs only as much as it changes. Results are the same.
    pub expects_changes: bool,
    /// The most rows that one join, or the rules of one relation, may produce in one commit.
    pub row_limit: u64,
    /// The most rounds that a recursion may take.
    pub round_limit: u32,
    /// Treats every relation that the outputs need as an output too, which row counts and proofs need.
    pub keep_intermediates: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { expects_changes: false, row_limit: 10_000_000, round_limit: 100_000, keep_intermediates: false }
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

/// Keeps the chosen relations of a program up to date as facts change. It is `Send` and `Sync`.
pub struct Engine {
    program: Program,
    symbols: Arc<dyn Symbols>,
    options: Options,
    is_needed: Vec<bool>,
    /// For each input and output, its rows.
    tables: Vec<Option<Table>>,
    worker: Worker,
    failure: Option<EngineError>,
}

impl Engine {
    /// Returns at once: the worker builds the dataflow while the caller gathers facts.
    pub fn new(program: &Program, outputs: &[RelationId], symbols: Arc<dyn Symbols>, options: &Options) -> Self {
        let is_needed = program.needed_for(outputs);
        let is_output = |id: &RelationId| outputs.contains(id) || (options.keep_intermediates && is_needed[id.index()]);
        let tables = program
            .relations()
            .map(|(id, relation)| (relation.is_input || is_output(&id)).then(Table::default))
            .collect();
        let derived = program.relations().filter(|(_, relation)| !relation.is_input).map(|(id, _)| id);
        let plan = Plan::new(program, &derived.filter(is_output).collect::<Vec<_>>(), &*symbols);
        let worker = Worker::start(plan, symbols.clone(), options);
        Self { program: program.clone(), symbols, options: options.clone(), is_needed, tables, worker, failure: None }
    }

    /// Commits, and makes these relations outputs too. If one is new, this takes as long as the first commit did.
    pub fn add_outputs(&mut self, more: &[RelationId]) -> Result<(), EngineError> {
        if more.iter().all(|relation| self.tables[relation.index()].is_some()) {
            return self.commit().map(drop);
        }
        let tables = self.program.relations().zip(std::mem::take(&mut self.tables));
        let (inputs, outputs): (Vec<_>, Vec<_>) =
            tables.filter_map(|((id, it), table)| Some((id, it.is_input, table?))).partition(|it| it.1);
        let outputs: Vec<_> = outputs.into_iter().map(|output| output.0).chain(more.iter().copied()).collect();

        // The old dataflow goes first, so that the new one can have its memory.
        *self = Self::new(&self.program, &outputs, self.symbols.clone(), &self.options);
        for (input, _, table) in inputs {
            table.counts().for_each(|(row, count)| (0..count).for_each(|_| self.insert(input, row)));
        }
        self.commit().map(drop)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn symbols(&self) -> &Arc<dyn Symbols> {
        &self.symbols
    }

    /// A row as a program would state it, such as `edge("a", 1)`.
    pub fn display(&self, relation: RelationId, row: &[Value]) -> String {
        let Relation { name, columns, .. } = self.program.relation(relation);
        let cells = columns.iter().zip(row).map(|(column, &value)| match column.kind {
            ColumnType::Number => (value as i32).to_string(),
            _ => format!("{:?}", self.symbols.resolve(value)),
        });
        format!("{name}({})", cells.collect::<Vec<_>>().join(", "))
    }

    /// Whether the outputs depend on this relation. Facts of other inputs are only stored, for `rows`.
    pub fn reads(&self, relation: RelationId) -> bool {
        self.is_needed[relation.index()]
    }

    /// Adds a fact to an input. A fact inserted twice needs two removals.
    ///
    /// # Panics
    /// If the relation is no input, or has another number of columns.
    pub fn insert(&mut self, input: RelationId, row: &[Value]) {
        self.update(input, row, 1);
    }

    /// Undoes one [`Engine::insert`]. Does nothing if there is no such fact.
    pub fn remove(&mut self, input: RelationId, row: &[Value]) {
        if self.contains(input, row) {
            self.update(input, row, -1);
        }
    }

    fn update(&mut self, input: RelationId, row: &[Value], diff: Diff) {
        let relation = self.program.relation(input);
        assert!(relation.is_input, "`{}` is no input", relation.name);
        assert_eq!(row.len(), relation.columns.len(), "the columns of `{}`", relation.name);
        if self.tables[input.index()].get_or_insert_default().update(Row::new(row), diff) {
            self.worker.update(input, row, diff);
        }
    }

    /// Applies the changes since the last commit, and gives the changes of the derived outputs.
    pub fn commit(&mut self) -> Result<Vec<Change>, EngineError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let counts = self.worker.commit(&self.program).inspect_err(|error| self.failure = Some(error.clone()))?;
        let mut changes = Vec::with_capacity(counts.iter().map(|(_, counts)| counts.len()).sum());
        for (relation, counts) in counts {
            let width = self.program.relation(relation).columns.len();
            let table = self.tables[relation.index()].get_or_insert_default();
            table.reserve(counts.len());
            let rows = counts.into_iter().map(|(record, diff)| (to_row(record, width), diff));
            changes.extend(rows.filter_map(|(row, diff)| {
                table.update(row, diff).then_some(Change { relation, row, added: diff > 0 })
            }));
        }
        Ok(changes)
    }

    fn table(&self, relation: RelationId) -> &Table {
        let table = self.tables[relation.index()].as_ref();
        table.unwrap_or_else(|| panic!("`{}` is not an output of this engine", self.program.relation(relation).name))
    }

    /// The rows of an output or an input, in no particular order.
    ///
    /// # Panics
    /// If the relation is neither, as do the other ways to read one.
    pub fn rows(&self, relation: RelationId) -> impl ExactSizeIterator<Item = &Row> {
        self.table(relation).rows()
    }

    /// The rows with this value in this column. The first call builds an index, which commits then maintain.
    pub fn rows_where(&self, relation: RelationId, column: usize, value: Value) -> impl Iterator<Item = &Row> {
        self.table(relation).rows_where(column, value)
    }

    pub fn contains(&self, relation: RelationId, row: &[Value]) -> bool {
        self.table(relation).contains(&Row::new(row))
    }

    /// The number of rows of each input and output.
    pub fn row_counts(&self) -> Vec<(RelationId, usize)> {
        let tables = self.program.relations().zip(&self.tables);
        tables.filter_map(|((id, _), table)| Some((id, table.as_ref()?.rows().len()))).collect()
    }
}
