//! Restates declarations in Rust, for build scripts. The crate that includes the text defines what a row is.

use std::path::PathBuf;
use std::{fs, io};

use crate::{Declaration, Item, Literal, SourceId, parse};

/// The words that are natural names of columns and relations, and that Rust reserves.
const KEYWORDS: [&str; 16] = [
    "abstract", "as", "final", "fn", "for", "if", "impl", "in", "loop", "match", "mod", "override", "ref", "static",
    "type", "use",
];

/// Rust for the `.dl` files among `paths`: a `const` for each `.const`, and one macro call for all relations.
///
/// ```text
/// relations! {
///     #[doc = "…"] WrittenBefore written_before "written_before" { 0 earlier with_earlier: Name, … }
/// }
/// ```
pub fn declarations_as_rust(paths: &[PathBuf]) -> io::Result<String> {
    let (mut constants, mut relations) = (String::new(), String::new());
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "dl")) {
        let text = fs::read_to_string(path)?;
        let items = parse(SourceId(0), &text).map_err(|error| {
            let line = text[..error.span.start].matches('\n').count() + 1;
            io::Error::other(format!("{}:{line}: {}", path.display(), error.message))
        })?;
        for item in items {
            match item {
                Item::Declaration(declaration) => relations += &relation(&declaration),
                Item::Constant { name, value, doc } => constants += &constant(&name.text, &value, &doc),
                _ => {}
            }
        }
    }
    Ok(format!("{constants}relations! {{\n{relations}}}\n"))
}

fn constant(name: &str, value: &Literal, doc: &str) -> String {
    match value {
        Literal::Number(number) => format!("#[doc = {doc:?}] pub const {name}: i32 = {number};\n"),
        Literal::Text(text) | Literal::Identifier(text) => {
            format!("#[doc = {doc:?}] pub const {name}: &str = {text:?};\n")
        }
    }
}

fn relation(Declaration { name, doc, columns, .. }: &Declaration) -> String {
    let columns = columns.iter().enumerate().map(|(index, (column, kind))| {
        let kind = if kind.text == "number" { "i32" } else { "Name" };
        format!("{index} {} with_{}: {kind}, ", identifier(&column.text), column.text)
    });
    let name = name.text.as_str();
    format!(
        "#[doc = {doc:?}] {} {} {name:?} {{ {} }}\n",
        camel_case(name),
        identifier(name),
        String::from_iter(columns)
    )
}

fn identifier(name: &str) -> String {
    if KEYWORDS.contains(&name) { format!("r#{name}") } else { name.to_owned() }
}

fn camel_case(name: &str) -> String {
    let words = name.split('_').map(str::chars);
    words
        .flat_map(|mut letters| letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters))
        .collect()
}
