//! The headers of Java's types and of their members.

use super::annotations::{Prefix, expression_code, header_arguments, prefix};
use super::types::{dimensions, type_parameters, type_ref, types_after};
use crate::syntax::reader::Reader;
use crate::syntax::{Declaration, DeclarationKind, Modifiers, Parameter, Supertype};
use crate::{Name, name};

/// If a type's declaration starts here, steps past its keyword and returns a reader at its name.
/// Otherwise it may step over what looked like a start.
pub(in crate::syntax) fn outline<'a>(reader: &mut Reader<'a>) -> Option<(DeclarationKind, Reader<'a>)> {
    prefix(reader);
    let (kind, _) = type_keyword(reader)?;
    Some((kind, *reader))
}

/// Steps over a keyword that declares a type, and tells what it implies.
fn type_keyword(reader: &mut Reader) -> Option<(DeclarationKind, Modifiers)> {
    let next = reader.ahead();
    let implied = match reader.peek() {
        "class" => (DeclarationKind::Class, Modifiers::OPEN),
        "interface" => (DeclarationKind::Interface, Modifiers::empty()),
        "enum" => (DeclarationKind::Class, Modifiers::ENUM),
        "record" if next.is_word() && matches!(next.ahead().peek(), "(" | "<") => {
            (DeclarationKind::Class, Modifiers::DATA)
        }
        "@" if next.is("interface") => {
            reader.step();
            (DeclarationKind::Class, Modifiers::ANNOTATION)
        }
        _ => return None,
    };
    reader.step();
    Some(implied)
}

/// Reads a class, an interface, an enum or a record, or nothing at all if none starts here.
pub(in crate::syntax) fn type_declaration(reader: &mut Reader) -> Option<Declaration> {
    reader.declare(|reader| {
        let Prefix { annotations, mut modifiers, is_final } = prefix(reader);
        let (kind, implied) = type_keyword(reader)?;
        modifiers |= if is_final { implied - Modifiers::OPEN } else { implied };
        let (name, name_span) = reader.declared_name();
        let type_parameters = type_parameters(reader);
        let mut class =
            Declaration { annotations, modifiers, type_parameters, ..Declaration::new(kind, name, name_span) };
        if reader.is("(") {
            record_components(reader, &mut class);
        }
        let supertypes = [types_after(reader, "extends", ","), types_after(reader, "implements", ",")].concat();
        class.supertypes =
            supertypes.into_iter().map(|name| Supertype { name, arguments: None, delegate: None }).collect();
        types_after(reader, "permits", ",");
        reader.is_broken |= !reader.is("{");
        body(reader, &mut class);
        Some(class)
    })
}

fn record_components(reader: &mut Reader, record: &mut Declaration) {
    let span = reader.span();
    let parameters = reader.list(parameter);
    record.members.extend(parameters.iter().map(|parameter| Declaration::of_parameter(parameter, Modifiers::empty())));
    let constructor = Declaration::new(DeclarationKind::Constructor, name!("<init>"), record.name_span);
    record.members.insert(0, Declaration { span, modifiers: Modifiers::PRIMARY, parameters, ..constructor });
}

/// Text that is no member breaks the class, since it might have been one.
pub(super) fn body(reader: &mut Reader, class: &mut Declaration) {
    if !reader.is("{") {
        return;
    }
    let mut inside = reader.enter();
    let mut continues = class.modifiers.contains(Modifiers::ENUM);
    while continues && let Some(entry) = inside.declare(|reader| enum_entry(reader, class.name)) {
        class.members.push(entry);
        continues = inside.eat(",");
    }
    while !inside.is_done() {
        if let Some(member) = type_declaration(&mut inside).or_else(|| inside.declare(|reader| member(reader, class))) {
            class.members.push(member);
            further_fields(&mut inside, class);
        } else if !inside.eat(";") {
            inside.is_broken = true;
            prefix(&mut inside);
            inside.skip_line();
        }
    }
    reader.is_broken |= inside.is_broken;
}

fn enum_entry(reader: &mut Reader, class: Name) -> Option<Declaration> {
    let annotations = prefix(reader).annotations;
    let name_span = reader.span();
    let mut entry =
        Declaration { annotations, ..Declaration::new(DeclarationKind::EnumEntry, reader.name()?, name_span) };
    if reader.is("(") {
        entry.supertypes.push(Supertype::called(class, name_span, header_arguments(reader)));
    }
    body(reader, &mut entry);
    Some(entry)
}

fn member(reader: &mut Reader, class: &Declaration) -> Option<Declaration> {
    let Prefix { annotations, modifiers, is_final } = prefix(reader);
    let type_parameters = type_parameters(reader);
    let is_in_interface = class.kind == DeclarationKind::Interface || class.modifiers.contains(Modifiers::ANNOTATION);
    // The second is a record's compact constructor, which only adds code to the primary one.
    let mut read = if reader.is("{") || reader.peek() == class.name.as_str() && reader.ahead().is("{") {
        let initializer = Declaration::new(DeclarationKind::Initializer, name!("<block>"), reader.span());
        reader.name();
        Declaration { body: reader.block(), ..initializer }
    } else if reader.peek() == class.name.as_str() && reader.ahead().is("(") {
        constructor(reader)
    } else {
        typed_member(reader)?
    };
    match read.kind {
        DeclarationKind::Property if is_in_interface => read.modifiers |= Modifiers::STATIC,
        DeclarationKind::Property if !is_final => read.modifiers |= Modifiers::MUTABLE,
        DeclarationKind::Function if is_in_interface && read.body.is_none() => {
            read.modifiers |= Modifiers::ABSTRACT | Modifiers::OPEN
        }
        DeclarationKind::Function if !is_final => read.modifiers |= Modifiers::OPEN,
        _ => {}
    }
    Some(Declaration { annotations, modifiers: modifiers | read.modifiers, type_parameters, ..read })
}

fn constructor(reader: &mut Reader) -> Declaration {
    let mut constructor = Declaration::new(DeclarationKind::Constructor, name!("<init>"), reader.span());
    reader.step();
    constructor.parameters = reader.list(parameter);
    types_after(reader, "throws", ",");
    let mut first = reader.afresh().enter();
    if matches!(first.peek(), "this" | "super") && first.ahead().is("(") {
        let (name, span) = first.declared_name();
        constructor.supertypes.push(Supertype::called(name, span, header_arguments(&mut first)));
    }
    let body = reader.block();
    Declaration { body: reader.require(body), ..constructor }
}

/// A method or a field.
fn typed_member(reader: &mut Reader) -> Option<Declaration> {
    let declared = type_ref(reader)?;
    let name_span = reader.span();
    let mut member = Declaration::new(DeclarationKind::Property, reader.name()?, name_span);
    if !reader.is("(") {
        member.declared_type = dimensions(reader, declared);
        member.body = reader.eat("=").then(|| expression_code(reader));
        reader.is_broken |= !reader.is(",") && !reader.is(";");
        return Some(member);
    }
    member.kind = DeclarationKind::Function;
    member.parameters = reader.list(parameter);
    member.declared_type = dimensions(reader, declared);
    types_after(reader, "throws", ",");
    member.body = reader.block().or_else(|| reader.eat("default").then(|| expression_code(reader)));
    reader.is_broken |= member.body.is_none() && !reader.is(";");
    Some(member)
}

/// Reads the `b` and `c` of `int a, b = 1, c`.
fn further_fields(reader: &mut Reader, class: &mut Declaration) {
    while let Some(first) = class.members.last().filter(|last| last.kind == DeclarationKind::Property)
        && reader.eat(",")
    {
        let start = reader.at;
        let (name, name_span) = reader.declared_name();
        let field = Declaration {
            annotations: first.annotations.clone(),
            modifiers: first.modifiers,
            declared_type: first.declared_type.clone(),
            ..Declaration::new(DeclarationKind::Property, name, name_span)
        };
        while reader.eat("[") {}
        let body = reader.eat("=").then(|| expression_code(reader));
        class.members.push(Declaration { body, span: reader.span_from(start), ..field });
    }
}

fn parameter(reader: &mut Reader) -> Option<Parameter> {
    let start = reader.at;
    let annotations = prefix(reader).annotations;
    let declared = type_ref(reader)?;
    let vararg = reader.eat("...");
    let name_span = reader.span();
    let name = reader.name()?;
    let declared_type = dimensions(reader, declared);
    Some(Parameter {
        name,
        name_span,
        span: reader.span_from(start),
        annotations,
        declared_type,
        default: None,
        vararg,
    })
}
