//! Kotlin's lexical rules. Code is plain text in which declarations are mentioned by their qualified names.

pub use extractor::syntax::spelling::{identifier, path, string_literal as string};

/// These enclose a mention until imports are settled. [`string`] escapes them, so no user's text can forge one.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

pub const MODULE: &str = "\u{1}org.koin.core.module.Module\u{2}";

pub fn mention(qualified: &str) -> String {
    format!("{OPEN}{qualified}{CLOSE}")
}

/// A type as the facts spell it.
pub fn type_mention(spelled: &str) -> String {
    spelled.replace('[', &OPEN.to_string()).replace(']', &CLOSE.to_string())
}

pub fn mentions(code: &str) -> impl Iterator<Item = &str> {
    code.split(OPEN).skip(1).filter_map(|rest| Some(rest.split_once(CLOSE)?.0))
}

/// Code with each mention replaced.
pub fn resolve<'n>(code: &str, local_name: impl Fn(&str) -> &'n str) -> String {
    let mut pieces = code.split(OPEN);
    let mut resolved = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(CLOSE) {
            Some((qualified, rest)) => resolved.extend([local_name(qualified), rest]),
            None => resolved.push_str(piece),
        }
    }
    resolved
}

/// About how wide code is once its mentions are simple names.
pub fn width(code: &str) -> usize {
    code.len() - mentions(code).map(|qualified| qualified.len() + 2 - split(qualified).1.len()).sum::<usize>()
}

pub fn qualified(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

/// The parent and the last part of a qualified name.
pub fn split(qualified: &str) -> (&str, &str) {
    qualified.rsplit_once('.').unwrap_or(("", qualified))
}

/// `header { … }` over several lines.
pub fn block(header: &str, statements: &[String]) -> String {
    if statements.is_empty() {
        format!("{header} {{}}")
    } else {
        format!("{header} {{\n{}}}", indented(statements, ""))
    }
}

/// `callee(…)`, with one item a line if there are several.
pub fn list(callee: &str, items: &[String]) -> String {
    match items {
        [] | [_] => format!("{callee}({})", items.concat()),
        _ => format!("{callee}(\n{})", indented(items, ",")),
    }
}

fn indented(items: &[String], separator: &str) -> String {
    items.iter().map(|item| format!("    {}{separator}\n", item.replace('\n', "\n    "))).collect()
}
