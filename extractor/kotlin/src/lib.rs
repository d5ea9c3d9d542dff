//! Kotlin and Java without a compiler: their syntax, what their names mean, and the values of their expressions.
//!
//! This crate does no I/O and knows no framework. One plugs in as an [`eval::Domain`]. Each module uses only those
//! before it in this order: `syntax`, `index`, `semantics`, `resolve`, `eval`.

pub mod eval;
pub mod index;
mod name;
pub mod resolve;
pub mod semantics;
pub mod syntax;

pub use name::Name;
