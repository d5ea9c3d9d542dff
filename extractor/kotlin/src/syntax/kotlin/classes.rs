//! The headers of classes, interfaces and objects, with their members.

use super::annotations::{annotations, header_arguments, skip_annotations, skip_prefix};
use super::headers::{Prefix, declaration, parameter, prefix};
use super::sketch::{Context, expression_code};
use super::types::{constraints, required_type, type_parameters};
use crate::syntax::reader::{Reader, trimmed};
use crate::syntax::{Declaration, DeclarationKind, Modifiers, Supertype};
use crate::{Name, name};

/// Reads from `class`, `interface` or `object`.
pub(super) fn class(reader: &mut Reader, kind: DeclarationKind, modifiers: Modifiers) -> Declaration {
    let keyword = reader.span();
    reader.step();
    let is_unnamed = modifiers.contains(Modifiers::COMPANION) && (!reader.is_word() || reader.starts_line());
    let (name, name_span) = if is_unnamed { (name!("Companion"), keyword) } else { reader.declared_name() };
    let mut class = Declaration { modifiers, ..Declaration::new(kind, name, name_span) };
    class.type_parameters = type_parameters(reader);
    if kind == DeclarationKind::Class {
        primary_constructor(reader, &mut class);
    }
    supertypes_and_body(reader, &mut class);
    class
}

/// Reads `object : A { }`.
pub(super) fn object_literal(reader: &mut Reader) -> Option<Declaration> {
    reader.declare(|reader| {
        let mut object = Declaration::new(DeclarationKind::Object, name!("<anonymous>"), reader.span());
        reader.step();
        supertypes_and_body(reader, &mut object);
        Some(object)
    })
}

fn primary_constructor(reader: &mut Reader, class: &mut Declaration) {
    let mut ahead = *reader;
    skip_prefix(&mut ahead);
    ahead.eat("constructor");
    if !ahead.is("(") {
        return;
    }
    let start = reader.at;
    let Prefix { annotations, modifiers, .. } = prefix(reader);
    reader.at = ahead.at;
    let parameters = reader.list(|reader| {
        let (parameter, property) = parameter(reader)?;
        reader.is_broken |= parameter.declared_type.is_none();
        class.members.extend(property.map(|modifiers| Declaration::of_parameter(&parameter, modifiers)));
        Some(parameter)
    });
    let mut constructor = Declaration {
        span: reader.span_from(start),
        annotations,
        modifiers: modifiers | Modifiers::PRIMARY,
        parameters,
        ..Declaration::new(DeclarationKind::Constructor, name!("<init>"), class.name_span)
    };
    constructor.modifiers.set(Modifiers::BROKEN, reader.is_broken);
    class.members.insert(0, constructor);
}

fn supertypes_and_body(reader: &mut Reader, class: &mut Declaration) {
    let mut continues = reader.eat(":");
    while continues && let Some(name) = required_type(reader) {
        let arguments = reader.is("(").then(|| header_arguments(reader));
        let delegate = reader.eat("by").then(|| expression_code(reader, Context::BeforeBody));
        class.supertypes.push(Supertype { name, arguments, delegate });
        continues = reader.eat(",");
    }
    constraints(reader, &mut class.type_parameters);
    body(reader, class);
    class.supertypes = trimmed(std::mem::take(&mut class.supertypes));
    class.members = trimmed(std::mem::take(&mut class.members));
}

/// Text that is no member breaks the class, since it might have been one.
fn body(reader: &mut Reader, class: &mut Declaration) {
    if !reader.is("{") {
        return;
    }
    let mut inside = reader.enter();
    if class.modifiers.contains(Modifiers::ENUM) {
        while let Some(entry) = inside.declare(|reader| enum_entry(reader, class.name)) {
            class.members.push(entry);
            if !inside.eat(",") {
                break;
            }
        }
    }
    while !inside.is_done() {
        if let Some(member) = declaration(&mut inside) {
            class.members.push(member);
        } else if !inside.eat(";") {
            inside.is_broken = true;
            skip_prefix(&mut inside);
            inside.step();
        }
    }
    reader.is_broken |= inside.is_broken;
}

fn enum_entry(reader: &mut Reader, class: Name) -> Option<Declaration> {
    let mut ahead = *reader;
    skip_annotations(&mut ahead);
    (ahead.is_word() && !ahead.ahead().is_word()).then_some(())?;
    let annotations = annotations(reader);
    let name_span = reader.span();
    let name = reader.name()?;
    let mut entry = Declaration { annotations, ..Declaration::new(DeclarationKind::EnumEntry, name, name_span) };
    if reader.is("(") {
        entry.supertypes.push(Supertype::called(class, name_span, header_arguments(reader)));
    }
    body(reader, &mut entry);
    Some(entry)
}
