//! Tells where a declaration starts and what it is called, without reading it.

use super::annotations::{modifier, skip_annotation, skip_prefix};
use crate::syntax::DeclarationKind;
use crate::syntax::reader::Reader;

/// If a declaration starts here, steps past its keyword and returns a reader at its name.
/// Otherwise it may step over what looked like a start.
pub(in crate::syntax) fn outline<'a>(reader: &mut Reader<'a>) -> Option<(DeclarationKind, Reader<'a>)> {
    if matches!(reader.previous(), "::" | ".") && !reader.starts_line() || ends_expression(reader) {
        return None;
    }
    skip_prefix(reader);
    let kind = declaration_kind(reader)?;
    reader.step();
    let is_callable = matches!(kind, DeclarationKind::Function | DeclarationKind::Property);
    Some((kind, if is_callable { callable_name(*reader) } else { *reader }))
}

/// In `val a = value`, the last word is no modifier of the next line's declaration. Nor is `this@a` an annotation.
fn ends_expression(reader: &Reader) -> bool {
    if reader.is("@") {
        return reader.is_attached() && reader.previous().starts_with(char::is_alphabetic);
    }
    (!reader.starts_line() || reader.previous() == "=") && reader.ahead().starts_line() && modifier(reader).is_some()
}

/// What the current keyword declares. An anonymous function or object declares nothing.
pub(super) fn declaration_kind(reader: &Reader) -> Option<DeclarationKind> {
    match reader.peek() {
        "class" => Some(DeclarationKind::Class),
        "interface" => Some(DeclarationKind::Interface),
        "object" if reader.ahead().is_word() => Some(DeclarationKind::Object),
        "typealias" => Some(DeclarationKind::TypeAlias),
        "val" | "var" => Some(DeclarationKind::Property),
        "fun" if !callable_name(reader.ahead()).is("(") => Some(DeclarationKind::Function),
        _ => None,
    }
}

/// Goes past type parameters and a receiver, to the name of a function or property or to where it should be.
pub(super) fn callable_name(mut reader: Reader) -> Reader {
    let mut angles = 0_usize;
    loop {
        match reader.peek() {
            "" | "fun" | "val" | "var" | "class" | "{" | "=" => return reader.over(reader.at..reader.at),
            "<" => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            "@" => {
                skip_annotation(&mut reader);
                continue;
            }
            "." | "?" => {}
            _ if angles > 0 || matches!(reader.ahead().peek(), "." | "<" | "?") => {}
            _ => return reader,
        }
        reader.step();
    }
}
