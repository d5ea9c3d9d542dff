//! File contents in, facts out. This crate does no I/O and knows nothing of Datalog or verdicts.

pub mod build;
mod export;
mod facts;
pub mod hints;
mod koin;
mod models;
mod sources;
mod test_code;
mod usages;
mod workspace;

pub use facts::{Column, Description, Fact, FactChange, Relation, rows};
pub use koin::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub use kotlin::index::{FileId, Place};
pub use kotlin::semantics::FilledParameter;
pub use kotlin::{Name, name, syntax};
pub use models::{BUILT_IN_MODELS, ModelFile};
pub use workspace::{
    Application, CONFIGURED_PACKAGE, Declared, FileChange, MAX_STARTS, Options, STACK_SIZE, Selection, Workspace,
    is_input,
};
