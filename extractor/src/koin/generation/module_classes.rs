//! The classes that get a generated function: modules and applications.

use kotlin::eval;
use kotlin::index::File;
use kotlin::semantics::{Execution, Location, Symbol, Type};
use kotlin::syntax::{DeclarationKind, Modifiers};

use super::spelling::{hiddenness, is_internal};
use super::{add_home, add_marks, add_obstacle, add_spelling, generates, monitor, recipes};
use crate::koin::annotations::Annotations;
use crate::koin::domain::Extractor;
use crate::koin::drafts::{ModuleIndex, ModuleKind};
use crate::koin::{annotations, ids, modules, start};
use crate::{Name, fact};

/// The annotations that make no definition.
pub(in crate::koin) fn note_annotations<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    annotations: &Annotations<'a>,
) {
    if !generates(cx) {
        return;
    }
    monitor::note_monitor(cx, symbol, annotations);
    recipes::note_property_value(cx, symbol, annotations);
    if annotations.has("KoinApplication") && annotations::uses_ksp(cx, symbol) {
        let at = cx.resolver.header_env(symbol).at(symbol.declaration().name_span);
        note_application(cx, &Type::of(symbol), &at);
    }
}

pub(in crate::koin) fn note_module_class<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, class: &Symbol<'a>) {
    if !generates(cx) {
        return;
    }
    // Shared code calls `module()` on the `expect` half, even if only the other is annotated.
    let expected = class.outermost().has(Modifiers::ACTUAL).then(|| cx.resolver.counterpart(class)).flatten();
    let declared = expected.as_ref().unwrap_or(class);
    let body = add_module_class(cx, module, declared, declared.file());
    let is_object = class.kind() == DeclarationKind::Object;
    let can_be_made = eval::constructors(cx, Type::of(class)).iter().any(|callee| {
        !callee.symbol.has(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::ABSTRACT)
            && callee.parameters().iter().all(|parameter| parameter.default.is_some())
    });
    let marks = [
        (is_object, "object"),
        (!is_object && !can_be_made, "needs-arguments"),
        (recipes::lacks_shared_constructor(cx, declared), "platform-made"),
        (cx.domain.module(module).eager, "eager"),
    ];
    add_marks(cx, body, &marks);
    hiddenness(class).iter().for_each(|reason| add_obstacle(cx, body, reason));
}

/// Records the modules that a typed start loads, and gives the name of that list.
pub(super) fn note_application<'a>(cx: &mut Extractor<'a>, class: &Type<'a>, at: &Location<'a>) -> Option<Name> {
    let symbol = class.symbol().filter(|_| generates(cx))?;
    let name = Name::new(&format!("{}/{}[]", cx.domain.sources.project_of(at.env.file()).name, symbol.qualified()));
    let stem = format!("{}[]", ids::location_id(cx, at));
    let list = modules::add_module_part(cx, name, &stem, ModuleKind::Copy, false);
    cx.under(Execution::default(), |cx| start::load_annotated(cx, list, class, at));
    let body = add_module_class(cx, list, symbol, at.env.file());
    cx.domain.describe(body, at.place(), symbol.name());
    add_spelling(cx, body, "application", "");
    Some(name)
}

fn add_module_class<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, class: &Symbol<'a>, home: &File) -> Name {
    let body = cx.domain.module(module).body;
    cx.domain.add(fact!(ModuleClass { body, class: class.qualified(), package: class.file().source.package }));
    add_home(cx, body, home);
    add_marks(cx, body, &[(is_internal(class), "internal"), (annotations::uses_ksp(cx, class), "ksp")]);
    body
}
