//! What follows from who runs a declaration, and when: Swift, only previews, or the initialization of its file.

use kotlin::semantics::{Symbol, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers};

use super::domain::Extractor;
use super::relevance::Relevant;
use crate::usages::Usages;
use crate::{Name, Relation, fact, name, test_code};

/// Runs `walk` on a declaration's code, and qualifies what it finds.
pub(super) fn walk_for_callers<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    usages: &mut Usages<'a>,
    walk: impl FnOnce(&mut Extractor<'a>),
) {
    let takes_application = symbol.declaration().input_types().any(|it| written_name(it) == "KoinApplication");
    cx.domain.is_left_to_swift =
        takes_application && symbol.file().relevance().is_some() && is_public(symbol) && usages.of(symbol).is_empty();
    let known = cx.domain.facts.len();
    walk(cx);

    let found = |relation| {
        let facts = cx.domain.facts[known..].iter().filter(|fact| fact.relation == relation);
        facts.map(|fact| Name::from_number(fact.columns()[0])).collect::<Vec<_>>()
    };
    let [loads, modules, bodies] = [Relation::LoadsLater, Relation::WrittenModule, Relation::Module].map(found);
    // Modules are mostly made by plain functions, and those are too many to ask about.
    if (!loads.is_empty() || (!modules.is_empty() && symbol.is_composable()))
        && test_code::serves_only_tests(symbol, usages)
    {
        cx.domain.facts.extend(loads.iter().chain(&modules).map(|&module| fact!(PreviewOnly { module })));
    }
    // The first body is that of the initializer's own call.
    if let (Some(&module), Some(&body), DeclarationKind::Property) = (modules.first(), bodies.first(), symbol.kind()) {
        note_module_property(cx, symbol, module, body);
    }
}

/// Swift can pass a wrapper such as `fun Koin.find(protocol: ObjCProtocol)` any class.
pub(super) fn note_wrapper(cx: &mut Extractor, wrapper: &Symbol) {
    if is_public(wrapper) && wrapper.declaration().input_types().any(|it| written_name(it).starts_with("ObjC")) {
        cx.domain.add(fact!(RequestsAnyClass { unit: cx.domain.unit }));
    }
}

fn note_module_property(cx: &mut Extractor, property: &Symbol, module: Name, body: Name) {
    let file = property.file();
    let call = property.declaration().body.as_ref().and_then(|body| file.source.parse(body).as_call());
    if call.is_some_and(|call| file.original(call.name) == name!("module")) {
        let class = property.parent().map_or(name!(""), Symbol::qualified);
        let holder = Name::new(&format!("{} {class}", cx.domain.unit));
        cx.domain.module_properties += 1;
        cx.domain.add(fact!(ModuleProperty { module, body, holder, position: cx.domain.module_properties }));
    }
}

fn is_public(symbol: &Symbol) -> bool {
    std::iter::successors(Some(symbol), |inner| inner.parent())
        .all(|it| !it.has(Modifiers::PRIVATE | Modifiers::INTERNAL))
}
