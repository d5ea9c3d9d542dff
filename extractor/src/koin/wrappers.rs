//! The functions whose use of Koin belongs to their callers: helpers, which are given a scope, and wrappers.

use kotlin::semantics::{Invocation, Symbol, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers, TypeRef, TypeShape};

use super::api;
use super::api::Api;
use super::domain::Extractor;
use super::relevance::Relevant;

const MODULE_TYPES: &[&str] = &["Module", "ModuleDeclaration"];

/// A function or a property that works on the Koin scope that it is given, and so for whoever calls it. No definition
/// can call a composable, so that is a call site.
pub(crate) fn is_helper(function: &Symbol) -> bool {
    matches!(function.kind(), DeclarationKind::Function | DeclarationKind::Property)
        && function.declaration().input_types().any(|written| written_name(written) == "Scope")
        && !function.is_composable()
}

/// Whether a function's header says that only its caller knows what it asks of Koin or loads into it.
pub(super) fn has_wrapper_shape(function: &Symbol) -> bool {
    let declaration = function.declaration();
    function.kind() == DeclarationKind::Function
        && !function.is_open()
        && !function.has(Modifiers::OVERRIDE)
        && !is_called_without_its_name(function)
        && (declaration.type_parameters.iter().any(|parameter| parameter.reified)
            || takes_any(function, &["Class", "KClass", "ObjCClass", "ObjCProtocol", "ObjCObject"])
            || (takes_any(function, MODULE_TYPES) && loads_later(function)))
}

/// The calls of such an operator are not followed, so it is walked by itself.
fn is_called_without_its_name(function: &Symbol) -> bool {
    match function.name().as_str() {
        "getValue" | "provideDelegate" => function.has(Modifiers::OPERATOR),
        "invoke" => {
            function.declaration().receiver.is_some()
                || function.parent().is_some_and(|it| it.kind() != DeclarationKind::Object)
        }
        _ => false,
    }
}

pub(super) fn loads_later(function: &Symbol) -> bool {
    api::names_of(Api::LoadLater).any(|word| function.file().mentions(function.declaration().span, word))
}

/// A function that is evaluated for each caller, and reported there.
pub(super) fn is_wrapper<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>) -> bool {
    let file = function.file();
    if !has_wrapper_shape(function) && !takes_any(function, MODULE_TYPES) {
        return false;
    }
    cx.resolver.note_code_read(function);
    has_wrapper_shape(function)
        && file.relevance().is_some_and(|relevance| relevance.names_koin(file, function.declaration().span))
}

/// An override is walked by itself too, but a module that it is seen to get is loaded on its caller's behalf.
pub(super) fn loads_argument<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>, invocation: &Invocation<'a>) -> bool {
    invocation.inputs().any(|input| api::is_module_type(&input.ty)) && {
        cx.resolver.note_code_read(function);
        loads_later(function)
    }
}

/// Whether the type of a parameter, or one of its type arguments, is written with one of these names.
fn takes_any(function: &Symbol, names: &[&str]) -> bool {
    fn names_any(written: &TypeRef, names: &[&str]) -> bool {
        names.contains(&written_name(written))
            || matches!(&written.shape, TypeShape::Named { arguments, .. } if arguments.iter().any(|it| names_any(it, names)))
    }
    let mut types = function.declaration().parameters.iter().filter_map(|parameter| parameter.declared_type.as_ref());
    types.any(|written| names_any(written, names))
}
