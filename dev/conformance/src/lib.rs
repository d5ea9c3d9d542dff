//! Compiles Kotlin with the real compiler, runs it on real Koin, and compares the outcome with koinlint's findings.
//!
//! koinlint is known here only as a binary that prints JSON.

pub mod agreement;
pub mod api;
pub mod committed;
pub mod compile;
pub mod declarations;
pub mod fixes;
pub mod fixtures;
pub mod generation;
pub mod koinlint;
pub mod libraries;
pub mod models;
pub mod random;
pub mod rivals;
pub mod run;
pub mod sources;
pub mod toolchain;
