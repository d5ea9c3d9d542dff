//! Kotlin and Java text as one kind of tree, parsed only as far as it is asked for.
//!
//! A file is skimmed, a declaration's header is read from its tokens, and code is parsed with tree-sitter.

mod children;
mod declaration;
mod excerpts;
mod expression;
mod grammar;
mod java;
mod kotlin;
mod lexer;
mod limits;
mod literal;
mod reader;
mod second_opinion;
mod skim;
mod source_file;
pub mod spelling;
#[cfg(test)]
mod tests;
mod word_filter;

pub use declaration::*;
pub use excerpts::*;
pub use expression::*;
pub use limits::*;
pub use second_opinion::new_syntax_error;
pub use source_file::*;
pub use word_filter::WordHash;
