//! Annotations, modifiers, and the expressions that stand in headers.

use super::types::type_arguments;
use crate::name;
use crate::syntax::reader::Reader;
use crate::syntax::{Annotation, Code, HeaderArgument, Modifiers};

/// What stands before a declaration or a parameter.
#[derive(Default)]
pub(super) struct Prefix {
    pub annotations: Vec<Annotation>,
    pub modifiers: Modifiers,
    pub is_final: bool,
}

pub(in crate::syntax) fn package_annotations(reader: &mut Reader) -> Vec<Annotation> {
    let mut ahead = *reader;
    let annotations = prefix(&mut ahead).annotations;
    if !ahead.is("package") {
        return Vec::new();
    }
    *reader = ahead;
    annotations
}

pub(super) fn prefix(reader: &mut Reader) -> Prefix {
    let mut prefix = Prefix::default();
    loop {
        while let Some(annotation) = annotation(reader) {
            if annotation.path == [name!("Override")] {
                prefix.modifiers |= Modifiers::OVERRIDE;
            }
            prefix.annotations.push(annotation);
        }
        match reader.peek() {
            "private" => prefix.modifiers |= Modifiers::PRIVATE,
            "protected" => prefix.modifiers |= Modifiers::PROTECTED,
            "abstract" => prefix.modifiers |= Modifiers::ABSTRACT,
            "static" => prefix.modifiers |= Modifiers::STATIC,
            "sealed" if reader.ahead().is_word() => prefix.modifiers |= Modifiers::SEALED,
            "final" => prefix.is_final = true,
            "non" if reader.ahead().is("-") => *reader = reader.ahead().ahead(),
            "public" | "default" | "native" | "synchronized" | "transient" | "volatile" | "strictfp" => {}
            _ => return prefix,
        }
        reader.step();
    }
}

pub(super) fn annotation(reader: &mut Reader) -> Option<Annotation> {
    let start = reader.at;
    (reader.ahead().is_word() && !reader.ahead().is("interface") && reader.eat("@")).then_some(())?;
    let path = reader.dotted_path();
    let arguments = if reader.is("(") { header_arguments(reader) } else { Vec::new() };
    Some(Annotation { path, arguments, span: reader.span_from(start) })
}

pub(super) fn header_arguments(reader: &mut Reader) -> Vec<HeaderArgument> {
    reader.list(|reader| Some(HeaderArgument { name: reader.argument_name(), value: expression_code(reader) }))
}

/// Steps to the next comma or semicolon that is not among type arguments.
pub(super) fn expression_code(reader: &mut Reader) -> Code {
    let start = reader.at;
    while !matches!(reader.peek(), "" | "," | ";") {
        if type_arguments(reader).is_none() {
            reader.step();
        }
    }
    reader.is_broken |= reader.at == start;
    Code::new(reader.span_from(start), false)
}
