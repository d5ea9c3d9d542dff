//! One tolerant reader for the Kotlin, Groovy and Java that builds are written in. It accepts any text.

mod expression;
mod statement;
mod token;
mod tree;

pub use token::Dialect;
pub use tree::*;

/// The statements of a file.
pub struct Script<'a> {
    pub body: Vec<Node<'a>>,
    /// A bracket, string or comment is left open, so part of the file may have been misread.
    pub is_flawed: bool,
}

impl<'a> Script<'a> {
    pub fn parse(path: &str, text: &'a str) -> Self {
        let dialect = if path.ends_with(".kts") || path.ends_with(".kt") { Dialect::Kotlin } else { Dialect::Groovy };
        let (tokens, is_flawed) = token::tokenize(text, dialect);
        Self { body: token::Cursor::new(&tokens, dialect, 0).statements(), is_flawed }
    }
}
