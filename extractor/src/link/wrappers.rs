//! The functions whose use of Koin belongs to their callers: helpers, which are given a scope, and wrappers.

use super::inlining::Invocation;
use super::symbol::written_name;
use super::{Linker, Symbol};
use crate::syntax::{DeclarationKind, Modifiers, TypeRef, TypeShape};

/// A function or a property that works on the Koin scope that it is given, and so for whoever calls it. No definition
/// can call a composable, so that is a call site.
pub(crate) fn is_helper(function: &Symbol) -> bool {
    matches!(function.kind(), DeclarationKind::Function | DeclarationKind::Property)
        && function.declaration().input_types().any(|written| written_name(written) == "Scope")
        && !function.is_composable()
}

/// Whether a function's header says that only its caller knows what it asks of Koin or loads into it.
pub(super) fn has_wrapper_shape(function: &Symbol) -> bool {
    fn names_any(written: &TypeRef, names: &[&str]) -> bool {
        let in_arguments = matches!(&written.shape, TypeShape::Named { arguments, .. } if arguments.iter().any(|inner| names_any(inner, names)));
        in_arguments || names.contains(&written_name(written))
    }
    let declaration = function.declaration();
    let takes = |names: &[&str]| {
        let mut types = declaration.parameters.iter().filter_map(|parameter| parameter.declared_type.as_ref());
        types.any(|written| names_any(written, names))
    };
    function.kind() == DeclarationKind::Function
        && !function.is_open()
        && !function.has(Modifiers::OVERRIDE)
        && !is_called_without_its_name(function)
        && (declaration.type_parameters.iter().any(|parameter| parameter.reified)
            || takes(&["Class", "KClass", "ObjCClass", "ObjCProtocol", "ObjCObject"])
            || (takes(&["Module", "ModuleDeclaration"]) && loads_later(function)))
}

/// The calls of such an operator are not followed, so it is walked by itself.
fn is_called_without_its_name(function: &Symbol) -> bool {
    match function.name().as_str() {
        "getValue" | "provideDelegate" => function.has(Modifiers::OPERATOR),
        "invoke" => function.declaration().receiver.is_some(),
        _ => false,
    }
}

fn loads_later(function: &Symbol) -> bool {
    crate::koin::LATE_LOADERS.iter().any(|word| function.file().mentions(function.declaration().span, word))
}

impl<'a> Linker<'a> {
    /// A function that is evaluated for each caller, and reported there.
    pub fn is_wrapper(&mut self, function: &Symbol<'a>) -> bool {
        let (file, declaration) = (function.file(), function.declaration());
        let is_candidate = |parameter: &crate::syntax::Parameter| {
            ["Module", "Class", "ObjC"].iter().any(|word| file.source.slice(parameter.span).contains(word))
        };
        if declaration.type_parameters.is_empty() && !declaration.parameters.iter().any(is_candidate) {
            return false;
        }
        self.note_code_read(function);
        has_wrapper_shape(function)
            && file.relevance.as_ref().is_some_and(|relevance| relevance.names_koin(file, function.declaration().span))
    }

    /// An override is walked by itself too, but a module that it is seen to get is loaded on its caller's behalf.
    pub(super) fn loads_argument(&mut self, function: &Symbol<'a>, invocation: &Invocation<'a>) -> bool {
        invocation.inputs().any(|input| crate::koin::is_module_type(&input.ty)) && {
            self.note_code_read(function);
            loads_later(function)
        }
    }
}
