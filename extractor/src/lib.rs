//! File contents in, facts out. This crate does no I/O and knows nothing of Datalog or verdicts.

pub mod build;
mod facts;
pub mod hints;
mod koin;
mod link;
mod name;
pub mod syntax;
mod workspace;

pub use facts::{Column, Description, Fact, FactChange, FileId, FilledParameter, Place, Relation, rows};
pub use koin::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub use name::Name;
pub use workspace::{
    Application, CONFIGURED_PACKAGE, FileChange, MAX_STARTS, Options, STACK_SIZE, Workspace, is_input,
};
