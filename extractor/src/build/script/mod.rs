//! One tolerant reader for the Kotlin, Groovy and Java that builds are written in. It accepts any text.

mod expression;
mod statement;
mod token;
mod tree;

pub use token::Dialect;
pub use tree::*;

const PLUGIN_PROJECT_SIGNS: [&str; 4] = ["kotlin-dsl", "gradlePlugin", "gradleApi", "gradle-plugin"];

/// The statements of a file.
pub struct Script<'a> {
    pub body: Vec<Node<'a>>,
    pub package: Option<String>,
    /// It names something that only a project of Gradle plugins uses, and so is worth running early.
    pub may_publish_plugins: bool,
    /// A bracket, string or comment is left open, so part of the file may have been misread.
    pub is_flawed: bool,
}

impl<'a> Script<'a> {
    pub fn parse(path: &str, text: &'a str) -> Self {
        let dialect = if path.ends_with(".kts") || path.ends_with(".kt") { Dialect::Kotlin } else { Dialect::Groovy };
        let (tokens, is_flawed) = token::tokenize(text, dialect);
        let may_publish_plugins =
            tokens.iter().any(|token| PLUGIN_PROJECT_SIGNS.iter().any(|sign| token.text.ends_with(sign)));
        let body = token::Cursor::new(&tokens, dialect, 0).statements();
        Self { body, package: package(&tokens), may_publish_plugins, is_flawed }
    }
}

fn package(tokens: &[token::Token<'_>]) -> Option<String> {
    let start = tokens
        .iter()
        .position(|token| token.kind == token::Kind::Word && token.text == "package" && token.starts_line)?;
    let name = tokens[start + 1..].iter().take_while(|token| !token.starts_line && token.text != ";");
    Some(name.map(|token| token.text).collect())
}
