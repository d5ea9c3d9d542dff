//! What Gradle and Maven would compile, read from their files and never run.

mod layout;

pub use layout::*;
