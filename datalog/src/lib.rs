//! Parses, checks and incrementally runs Datalog programs. `docs/datalog.md` describes the language.
//!
//! [`Program::compile`] turns text into a [`Program`]. An [`Engine`] runs the part of it that some chosen relations
//! need: it takes changes of facts and gives changes of derived rows.

mod builtin;
mod check;
mod components;
mod dataflow;
mod engine;
pub mod ir;
mod plan;
mod program;
mod record;
mod row;
mod schema;

use datalog_syntax as syntax;

pub use datalog_syntax::{Argument, Attribute, Diagnostic, Label, Literal, Severity, Source, SourceId, Span};
pub use engine::{Change, Engine, EngineError, Options, Premise, Proof, Reason};
pub use program::Program;
pub use row::{MAX_COLUMNS, Row, SymbolTable, Symbols, Value};
pub use schema::{Column, ColumnType, Origin, Relation, RelationId, Subtype};
