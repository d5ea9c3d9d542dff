//! Annotations, modifiers, and the arguments that stand in headers.

use super::sketch::{Context, expression_code};
use super::types::type_arguments;
use crate::syntax::reader::{Reader, trimmed};
use crate::syntax::{Annotation, HeaderArgument, Modifiers};

/// More than any declaration has. Modifiers are also names, so a look ahead over them needs an end.
pub(super) const MAX_MODIFIERS: usize = 16;

pub(in crate::syntax) fn file_annotations(reader: &mut Reader) -> Vec<Annotation> {
    let mut found = Vec::new();
    while reader.is("@") && reader.ahead().is("file") {
        annotation(reader, &mut found);
    }
    found
}

pub(in crate::syntax) fn annotations(reader: &mut Reader) -> Vec<Annotation> {
    let mut found = Vec::new();
    while reader.is("@") {
        annotation(reader, &mut found);
    }
    trimmed(found)
}

/// Reads `@A`, `@get:A(b)` or `@[A B]`.
fn annotation(reader: &mut Reader, found: &mut Vec<Annotation>) {
    let start = reader.at;
    skip_at_and_target(reader);
    if !reader.is("[") {
        let is_named = reader.is_word() && !reader.starts_line();
        let call = is_named.then(|| constructor_call(reader, start));
        return found.extend(reader.require(call));
    }
    let mut inside = reader.enter();
    while inside.is_word() {
        let start = inside.at;
        found.push(constructor_call(&mut inside, start));
    }
    reader.is_broken |= inside.is_broken || !inside.is_done();
}

/// Reads from a word.
fn constructor_call(reader: &mut Reader, start: usize) -> Annotation {
    let path = reader.dotted_path();
    type_arguments(reader);
    let before = reader.over(start..start).previous();
    let arguments = if has_arguments(reader, before) { header_arguments(reader) } else { Vec::new() };
    Annotation { path, arguments, span: reader.span_from(start) }
}

pub(super) fn skip_annotations(reader: &mut Reader) {
    while reader.is("@") {
        skip_annotation(reader);
    }
}

/// Steps over one annotation without building it.
pub(super) fn skip_annotation(reader: &mut Reader) {
    let before = reader.previous();
    skip_at_and_target(reader);
    if reader.eat("[") || !reader.is_word() || reader.starts_line() {
        return;
    }
    reader.step();
    while reader.eat_dot_before_word() {
        reader.step();
    }
    type_arguments(reader);
    if has_arguments(reader, before) {
        reader.step();
    }
}

fn skip_at_and_target(reader: &mut Reader) {
    reader.step();
    if reader.is_word() && reader.ahead().is(":") {
        *reader = reader.ahead().ahead();
    }
}

/// After a space, parentheses may instead be the type or the value that is annotated: `@Composable (() -> Unit)?`.
/// `before` is the token before the annotation.
fn has_arguments(reader: &Reader, before: &str) -> bool {
    let after = reader.ahead();
    let precedes_declaration =
        || !reader.starts_line() && !matches!(before, ":" | "=" | "->") && (after.is_word() || after.is("@"));
    reader.is("(") && !after.is("->") && (reader.is_attached() || precedes_declaration())
}

pub(in crate::syntax) fn header_arguments(reader: &mut Reader) -> Vec<HeaderArgument> {
    reader.list(|reader| {
        let name = reader.argument_name();
        reader.eat("*");
        Some(HeaderArgument { name, value: expression_code(reader, Context::Bracketed) })
    })
}

/// The modifier that the current word is. Before anything but a word or an annotation, it is a name.
pub(super) fn modifier(reader: &Reader) -> Option<Modifiers> {
    let modifier = match reader.peek() {
        "private" => Modifiers::PRIVATE,
        "protected" => Modifiers::PROTECTED,
        "internal" => Modifiers::INTERNAL,
        "abstract" => Modifiers::ABSTRACT,
        "open" => Modifiers::OPEN,
        "sealed" => Modifiers::SEALED,
        "override" => Modifiers::OVERRIDE,
        "expect" => Modifiers::EXPECT,
        "actual" => Modifiers::ACTUAL,
        "inline" => Modifiers::INLINE,
        "suspend" => Modifiers::SUSPEND,
        "operator" => Modifiers::OPERATOR,
        "const" => Modifiers::CONST,
        "enum" => Modifiers::ENUM,
        "annotation" => Modifiers::ANNOTATION,
        "companion" => Modifiers::COMPANION,
        "inner" => Modifiers::INNER,
        "data" => Modifiers::DATA,
        "value" => Modifiers::VALUE,
        "fun" if reader.ahead().is("interface") => Modifiers::FUN,
        "public" | "final" | "lateinit" | "tailrec" | "infix" | "external" | "vararg" | "noinline" | "crossinline" => {
            Modifiers::empty()
        }
        _ => return None,
    };
    let next = reader.ahead();
    (next.is_word() || next.is("@")).then_some(modifier)
}

/// Steps over annotations, modifiers and `context(…)`.
pub(super) fn skip_prefix(reader: &mut Reader) {
    for _ in 0..MAX_MODIFIERS {
        skip_annotations(reader);
        if modifier(reader).is_some() {
            reader.step();
        } else if is_context(reader) {
            *reader = reader.ahead().ahead();
        } else {
            return;
        }
    }
}

/// `context(…)` before a declaration. Anywhere else it is a call.
pub(super) fn is_context(reader: &Reader) -> bool {
    reader.is("context") && reader.ahead().is("(") && {
        let after = reader.ahead().ahead();
        after.is("@") || modifier(&after).is_some() || matches!(after.peek(), "fun" | "val" | "var" | "class")
    }
}
