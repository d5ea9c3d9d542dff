//! Kotlin and Java text as one kind of tree, parsed only as far as it is asked for.

mod declaration;
mod expression;
mod source_file;

pub use declaration::*;
pub use expression::*;
pub use source_file::*;
