//! Defines a missing class beside the definition that needs it.

use extractor::syntax::{Declaration, DeclarationKind, Language, Modifiers, Parameter, TypeShape};
use extractor::{Declared, Place};

use super::bind::DEFINING;
use super::code::{before_statement, line_break_before};
use super::fault::{Fault, Remedy, point};
use super::names::{is_koin_call, visible};
use crate::generate::kotlin::{identifier, mention};
use crate::verdict::readable_key;

pub(super) fn class(fault: &Fault) -> Option<Remedy> {
    let consumer = fault
        .consumer()
        .filter(|&it| fault.qualifier.is_none() && fault.db.definition().with_definition(it).count() > 0)?;
    let place = fault.places.place(consumer)?;
    let class = visible(fault.workspace, fault.class, place).filter(|class| is_constructible(fault, class))?;
    let edit = match fault.db.annotated().with_definition(consumer).count() > 0 {
        true => annotate(fault, &class, place)?,
        false => define(fault, class.declaration(), place)?,
    };
    let choice = Some("it decides how long the object lives");
    Some(Remedy { title: format!("Define `{}`", readable_key(fault.class)), edits: vec![edit], choice })
}

fn constructors(class: &Declaration) -> impl Iterator<Item = &Declaration> {
    class.members.iter().filter(|member| member.kind == DeclarationKind::Constructor)
}

/// A plain class with one public constructor. A data class is a value, which is passed more often than defined.
fn is_constructible(fault: &Fault, declared: &Declared) -> bool {
    use Modifiers as It;
    let (class, special) = (declared.declaration(), It::ABSTRACT | It::SEALED | It::ENUM | It::ANNOTATION | It::INNER);
    class.kind == DeclarationKind::Class
        && fault.workspace.source(declared.file).language == Language::Kotlin
        && fault.workspace.declarations(fault.class).len() == 1
        && !class.modifiers.intersects(special | It::DATA | It::VALUE | It::EXPECT | It::BROKEN)
        && class.type_parameters.is_empty()
        && constructors(class).count() <= 1
        && constructors(class).all(|it| !it.modifiers.intersects(It::PRIVATE | It::PROTECTED | It::INTERNAL))
}

/// `single { Taxes(rates = get()) }`, with the consumer's own lifetime, on the line above it.
fn define(fault: &Fault, class: &Declaration, consumer: Place) -> Option<(Place, String)> {
    let around = fault.around(consumer);
    let (depth, call) = around.call().filter(|(_, it)| is_koin_call(fault.workspace, consumer.file, it, DEFINING))?;
    let statement =
        Some(around.end_of_chain(depth)).filter(|&it| call.receiver.is_none() && around.is_discarded(it))?;
    let kind = match call.name.as_str().trim_end_matches("Of") {
        kind @ ("single" | "scoped") => kind,
        _ => "factory",
    };

    let parameters = constructors(class).flat_map(|constructor| &constructor.parameters);
    let required = parameters.filter(|parameter| parameter.default.is_none() && !parameter.vararg);
    let arguments: Vec<_> = required.map(|it| format!("{} = {}", identifier(it.name.as_str()), lookup(it))).collect();
    let definition = format!("{kind} {{ {}({}) }}", mention(fault.class), arguments.join(", "));
    let (offset, code) = before_statement(fault.source(consumer), around.expressions[statement], &definition)?;
    Some((point(consumer, offset), code))
}

fn lookup(parameter: &Parameter) -> &'static str {
    let Some(written) = &parameter.declared_type else { return "get()" };
    match &written.shape {
        TypeShape::Named { path, .. } if path.last().is_some_and(|name| name.as_str() == "Lazy") => "inject()",
        _ if written.nullable => "getOrNull()",
        _ => "get()",
    }
}

/// `@Single` on the class. Only the consumer's own source set is known to have Koin's annotations.
fn annotate(fault: &Fault, class: &Declared, consumer: Place) -> Option<(Place, String)> {
    let set_of = |file| fault.workspace.layout().source_set_of(fault.workspace.path(file));
    let mut imports = fault.source(consumer).imports.iter();
    let has_annotations = imports.any(|import| import.parent.as_str() == "org.koin.core.annotation");
    let is_hidden =
        class.nesting.iter().any(|part| part.modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED));
    if !has_annotations || is_hidden || set_of(class.file) != set_of(consumer.file) {
        return None;
    }
    let place = Place { file: class.file, span: class.declaration().span };
    let separator = line_break_before(fault.source(place), place.span.start).unwrap_or(" ");
    Some((point(place, place.span.start), format!("@{}{separator}", mention("org.koin.core.annotation.Single"))))
}
