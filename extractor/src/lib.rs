//! File contents in, facts out. This crate does no I/O and knows nothing of Datalog or verdicts.

pub mod build;
mod name;
pub mod syntax;

pub use name::Name;
