//! Names and texts as Kotlin source, for stubs and for generated code.

use std::fmt::Write;

const KEYWORDS: &str = "as break class continue do else false for fun if in interface is null object package return \
                        super this throw true try typealias typeof val var when while";

/// A name, in backticks if it needs them. What they cannot hold becomes `_`.
pub fn identifier(name: &str) -> String {
    let is_plain = name.chars().all(|it| it.is_alphabetic() || it.is_ascii_digit() || it == '_')
        && !name.starts_with(|it: char| it.is_ascii_digit())
        && !name.chars().all(|it| it == '_')
        && !KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == name);
    match name {
        _ if is_plain => name.to_owned(),
        "" => "`_`".to_owned(),
        _ => format!("`{}`", name.replace(['`', '\n', '\r'], "_")),
    }
}

pub fn path(qualified: &str) -> String {
    qualified.split('.').map(identifier).collect::<Vec<_>>().join(".")
}

pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '$' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\t' => literal.push_str("\\t"),
            // Also what is invisible, or reorders the text around it.
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}' => {
                _ = write!(literal, "\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}
