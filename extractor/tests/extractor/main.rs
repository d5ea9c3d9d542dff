//! The extractor's integration tests.

mod build;
