//! Types, type parameters, and the names that code binds.

use super::annotations::{skip_annotation, skip_annotations};
use crate::syntax::reader::Reader;
use crate::syntax::{Binding, TypeParameter, TypeRef, TypeShape};

/// `None` if no type stands here, and then the reader may have moved.
pub(super) fn type_ref(reader: &mut Reader) -> Option<TypeRef> {
    reader.nested(|reader| {
        let start = reader.at;
        let (suspend, context) = type_modifiers(reader);
        if is_parameter_list(reader) {
            // A context parameter is in scope, and is passed, just as a receiver is.
            return function_type(reader, context.map(Box::new), suspend, start);
        }
        let mut simple = if reader.is("(") { parenthesized(reader)? } else { named(reader)? };
        while !reader.starts_line() && reader.eat("?") {
            simple.nullable = true;
            simple.span = reader.span_from(start);
        }
        if reader.is(".") && is_parameter_list(&reader.ahead()) {
            reader.step();
            return function_type(reader, Some(Box::new(simple)), suspend, start);
        }
        if reader.eat("&") {
            type_ref(reader)?;
        }
        Some(simple)
    })
}

pub(super) fn required_type(reader: &mut Reader) -> Option<TypeRef> {
    let read = type_ref(reader);
    reader.require(read)
}

pub(super) fn type_after_colon(reader: &mut Reader) -> Option<TypeRef> {
    reader.eat(":").then(|| required_type(reader))?
}

/// Returns whether `suspend` was among them, and the first type of `context(…)`.
fn type_modifiers(reader: &mut Reader) -> (bool, Option<TypeRef>) {
    let (mut suspend, mut context) = (false, None);
    loop {
        let next = reader.ahead();
        match reader.peek() {
            "@" => skip_annotation(reader),
            "suspend" if next.is_word() || matches!(next.peek(), "(" | "@") => (suspend, *reader) = (true, next),
            "context" if next.is("(") => {
                context = type_ref(&mut { next }.enter());
                *reader = next.ahead();
            }
            _ => return (suspend, context),
        }
    }
}

fn is_parameter_list(reader: &Reader) -> bool {
    reader.is("(") && reader.ahead().is("->")
}

fn function_type(reader: &mut Reader, receiver: Option<Box<TypeRef>>, suspend: bool, start: usize) -> Option<TypeRef> {
    let parameters = reader.list(|reader| {
        skip_annotations(reader);
        if reader.ahead().is(":") {
            *reader = reader.ahead().ahead();
        }
        type_ref(reader)
    });
    reader.step();
    let shape = TypeShape::Function { receiver, parameters, result: Box::new(type_ref(reader)?), suspend };
    Some(TypeRef { shape, nullable: false, span: reader.span_from(start) })
}

fn parenthesized(reader: &mut Reader) -> Option<TypeRef> {
    let mut inside = reader.enter();
    type_ref(&mut inside).filter(|_| inside.is_done() && !inside.is_broken)
}

/// Of `A<B>.C<D>`, the arguments kept are those of `C`.
fn named(reader: &mut Reader) -> Option<TypeRef> {
    let start = reader.at;
    if matches!(reader.peek(), "class" | "interface" | "object" | "fun" | "val" | "var") {
        return None;
    }
    let mut path = vec![reader.name()?];
    let mut arguments = type_arguments(reader);
    while reader.eat_dot_before_word() {
        path.extend(reader.name());
        arguments = type_arguments(reader);
    }
    Some(TypeRef::named(path, arguments.unwrap_or_default(), reader.span_from(start)))
}

pub(in crate::syntax) fn type_arguments(reader: &mut Reader) -> Option<Vec<TypeRef>> {
    reader.angled(|reader| {
        let span = reader.span();
        if reader.eat("*") {
            return Some(TypeRef { shape: TypeShape::Star, nullable: false, span });
        }
        type_parameter_modifiers(reader);
        type_ref(reader)
    })
}

pub(super) fn type_parameters(reader: &mut Reader) -> Vec<TypeParameter> {
    let read = reader.angled(|reader| {
        let is_consumed = reader.is("in");
        let reified = type_parameter_modifiers(reader);
        Some(TypeParameter { name: reader.name()?, reified, is_consumed, bound: type_after_colon(reader) })
    });
    read.unwrap_or_default()
}

/// Returns whether `reified` was among them.
fn type_parameter_modifiers(reader: &mut Reader) -> bool {
    let mut reified = false;
    loop {
        match reader.peek() {
            "@" => skip_annotation(reader),
            word @ ("in" | "out" | "reified") if !matches!(reader.ahead().peek(), "," | ">" | "." | ":") => {
                reified |= word == "reified";
                reader.step();
            }
            _ => return reified,
        }
    }
}

/// Reads `where T : A, U : B`. A parameter keeps its first bound.
pub(super) fn constraints(reader: &mut Reader, parameters: &mut [TypeParameter]) {
    let mut continues = !parameters.is_empty() && reader.eat("where");
    while continues && let Some(constraint) = binding(reader) {
        if let Some(parameter) = parameters.iter_mut().find(|parameter| parameter.name == constraint.name) {
            parameter.bound = parameter.bound.take().or(constraint.declared_type);
        }
        continues = reader.eat(",");
    }
}

/// Reads `a` or `a: T`.
pub(super) fn binding(reader: &mut Reader) -> Option<Binding> {
    skip_annotations(reader);
    let span = reader.span();
    Some(Binding { name: reader.name()?, declared_type: type_after_colon(reader), span })
}

/// Reads one binding, or several in brackets, and tells whether they destructure.
pub(super) fn bindings(reader: &mut Reader) -> Option<(Vec<Binding>, bool)> {
    if !matches!(reader.peek(), "(" | "[") {
        return Some((vec![binding(reader)?], false));
    }
    let parts = reader.list(binding);
    type_after_colon(reader);
    Some((parts, true))
}
