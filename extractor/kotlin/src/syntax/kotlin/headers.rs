//! The headers of functions, properties, constructors and typealiases.

use super::annotations::{MAX_MODIFIERS, annotations, header_arguments, is_context, modifier, skip_prefix};
use super::classes::class;
use super::outline::{callable_name, declaration_kind};
use super::sketch::{Context, expression_code};
use super::types::{constraints, required_type, type_after_colon, type_parameters, type_ref};
use crate::name;
use crate::syntax::reader::Reader;
use crate::syntax::{Annotation, Code, Declaration, DeclarationKind, Modifiers, Parameter, Supertype};

/// What stands before a declaration's keyword or a parameter's name.
#[derive(Default)]
pub(super) struct Prefix {
    pub annotations: Vec<Annotation>,
    pub modifiers: Modifiers,
    context_parameters: Vec<Parameter>,
    vararg: bool,
}

pub(super) fn prefix(reader: &mut Reader) -> Prefix {
    let mut prefix = Prefix::default();
    for _ in 0..MAX_MODIFIERS {
        prefix.annotations.extend(annotations(reader));
        if let Some(modifier) = modifier(reader) {
            prefix.modifiers |= modifier;
            prefix.vararg |= reader.is("vararg");
            reader.step();
        } else if is_context(reader) {
            reader.step();
            prefix.context_parameters = reader.list(context_parameter);
        } else {
            break;
        }
    }
    prefix
}

/// Reads a declaration, or nothing at all if none starts here.
pub(in crate::syntax) fn declaration(reader: &mut Reader) -> Option<Declaration> {
    reader.declare(|reader| {
        let Prefix { annotations, modifiers, context_parameters, .. } = prefix(reader);
        let read = match (reader.peek(), declaration_kind(reader)) {
            ("object", _) if modifiers.contains(Modifiers::COMPANION) => {
                class(reader, DeclarationKind::Object, modifiers)
            }
            ("constructor", _) => secondary_constructor(reader),
            ("init", _) => initializer(reader)?,
            (_, kind) => match kind? {
                DeclarationKind::Function => function(reader),
                DeclarationKind::Property => property(reader),
                DeclarationKind::TypeAlias => type_alias(reader),
                kind => class(reader, kind, modifiers),
            },
        };
        Some(Declaration { annotations, modifiers: modifiers | read.modifiers, context_parameters, ..read })
    })
}

/// Reads from `fun`, with or without a name.
pub(super) fn function(reader: &mut Reader) -> Declaration {
    let mut function = callable(reader, DeclarationKind::Function);
    function.parameters = parameters(reader, function.name != name!("<anonymous>"));
    function.declared_type = type_after_colon(reader);
    constraints(reader, &mut function.type_parameters);
    function.body = function_body(reader);
    function
}

/// Reads the keyword, type parameters, receiver and name of a function or property.
fn callable(reader: &mut Reader, kind: DeclarationKind) -> Declaration {
    reader.step();
    let type_parameters = type_parameters(reader);
    let at_name = callable_name(*reader);
    let mut receiver = None;
    if at_name.at > reader.at {
        let mut before_dot = reader.over(reader.at..at_name.at - usize::from(at_name.previous() == "."));
        receiver = type_ref(&mut before_dot).filter(|_| before_dot.is_done() && at_name.previous() == ".");
        reader.is_broken |= receiver.is_none();
        reader.at = at_name.at;
    }
    let (name, name_span) = if at_name.is_word() {
        reader.declared_name()
    } else if kind == DeclarationKind::Function && at_name.is("(") {
        (name!("<anonymous>"), reader.span())
    } else {
        reader.is_broken = true;
        (name!("<missing>"), reader.span_from(reader.at))
    };
    Declaration { type_parameters, receiver: receiver.map(Box::new), ..Declaration::new(kind, name, name_span) }
}

fn function_body(reader: &mut Reader) -> Option<Code> {
    reader.block().or_else(|| code_after(reader, "="))
}

fn code_after(reader: &mut Reader, token: &str) -> Option<Code> {
    reader.eat(token).then(|| expression_code(reader, Context::Statement))
}

fn parameters(reader: &mut Reader, need_types: bool) -> Vec<Parameter> {
    reader.is_broken |= !reader.is("(");
    let parameters = if reader.is("(") { reader.list(|reader| Some(parameter(reader)?.0)) } else { Vec::new() };
    reader.is_broken |= need_types && parameters.iter().any(|parameter| parameter.declared_type.is_none());
    parameters
}

/// A parameter, and the modifiers of the property that it declares, if it does.
pub(super) fn parameter(reader: &mut Reader) -> Option<(Parameter, Option<Modifiers>)> {
    let start = reader.at;
    let Prefix { annotations, modifiers, vararg, .. } = prefix(reader);
    let property =
        if reader.eat("var") { Some(modifiers | Modifiers::MUTABLE) } else { reader.eat("val").then_some(modifiers) };
    let name_span = reader.span();
    let name = reader.name()?;
    let declared_type = type_after_colon(reader);
    let default = reader.eat("=").then(|| expression_code(reader, Context::Bracketed));
    let span = reader.span_from(start);
    Some((Parameter { name, name_span, span, annotations, declared_type, default, vararg }, property))
}

/// `a: A`, or the older nameless `A`, which is named `_`.
fn context_parameter(reader: &mut Reader) -> Option<Parameter> {
    let mut ahead = *reader;
    skip_prefix(&mut ahead);
    if ahead.ahead().is(":") {
        return Some(parameter(reader)?.0);
    }
    let declared = type_ref(reader)?;
    let (span, annotations) = (declared.span, Vec::new());
    Some(Parameter {
        name: name!("_"),
        name_span: span,
        span,
        annotations,
        declared_type: Some(declared),
        default: None,
        vararg: false,
    })
}

fn property(reader: &mut Reader) -> Declaration {
    let is_mutable = reader.is("var");
    let mut property = callable(reader, DeclarationKind::Property);
    property.modifiers.set(Modifiers::MUTABLE, is_mutable);
    property.declared_type = type_after_colon(reader);
    constraints(reader, &mut property.type_parameters);
    property.body = code_after(reader, "=");
    property.delegate = code_after(reader, "by").map(Box::new);
    while accessor(reader, &mut property) {}
    property
}

/// Reads a getter, a setter or an explicit backing field, whose value is the property's initial one.
fn accessor(reader: &mut Reader, property: &mut Declaration) -> bool {
    let mut ahead = *reader;
    ahead.eat(";");
    skip_prefix(&mut ahead);
    let keyword = ahead.peek();
    if !matches!(keyword, "get" | "set" | "field") {
        return false;
    }
    *reader = ahead.ahead();
    reader.eat("(");
    let declared_type = type_after_colon(reader);
    let body = function_body(reader);
    match keyword {
        "get" => {
            property.getter = body.map(Box::new);
            property.declared_type = property.declared_type.take().or(declared_type);
        }
        "set" => property.setter = body.map(Box::new),
        _ => property.body = body.or(property.body.take()),
    }
    true
}

fn secondary_constructor(reader: &mut Reader) -> Declaration {
    let mut constructor = Declaration::new(DeclarationKind::Constructor, name!("<init>"), reader.span());
    reader.step();
    constructor.parameters = parameters(reader, true);
    if reader.eat(":") {
        let (name, span) = reader.declared_name();
        reader.is_broken |= !reader.is("(");
        if reader.is("(") {
            constructor.supertypes.push(Supertype::called(name, span, header_arguments(reader)));
        }
    }
    constructor.body = reader.block();
    constructor
}

fn initializer(reader: &mut Reader) -> Option<Declaration> {
    let initializer = Declaration::new(DeclarationKind::Initializer, name!("<block>"), reader.span());
    reader.step();
    Some(Declaration { body: Some(reader.block()?), ..initializer })
}

fn type_alias(reader: &mut Reader) -> Declaration {
    reader.step();
    let (name, name_span) = reader.declared_name();
    let type_parameters = type_parameters(reader);
    reader.expect("=");
    let declared_type = required_type(reader);
    Declaration { type_parameters, declared_type, ..Declaration::new(DeclarationKind::TypeAlias, name, name_span) }
}
