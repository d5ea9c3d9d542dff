//! Checks Koin dependency graphs from source. This crate does all the I/O, and knows nothing of syntax trees.
//!
//! An [`analysis::Analysis`] keeps facts and derived rows up to date as files change. A [`verdict::Verdict`] is what
//! they amount to at one moment, and everything that a user sees is made from one of the two.

pub mod analysis;
pub mod checks;
pub mod cli;
pub mod config;
pub mod diff;
pub mod files;
pub mod finding;
pub mod fix;
pub mod fixture;
pub mod generate;
pub mod graph;
pub mod live;
pub mod lsp;
pub mod query;
pub mod report;
pub mod rows;
pub mod text;
pub mod verdict;
pub mod why;
