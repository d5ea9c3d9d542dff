//! The edits for the compiler plugin's `single<T>()` and `create(::T)`.

use kotlin::eval::CallSite;
use kotlin::semantics::{Callee, Reference, Symbol, Type};
use kotlin::syntax::{DeclarationKind, Modifiers};

use super::recipes::call_obstacle;
use super::{
    add_edit, add_home, add_obstacle, add_spelling, after, between, generates, generation_id, recipes, refuse_edit,
    spelling,
};
use crate::koin::domain::Extractor;
use crate::koin::drafts::{DefinitionDraft, DefinitionIndex, ModuleKind};
use crate::koin::values::{Provider, Qualifier, root_scope};
use crate::koin::{annotations, ids, injection, modules};
use crate::{Name, fact, name};

/// `single<T>()`. Must come just before the constructor's parameters are injected.
pub(in crate::koin) fn note_class_call<'a>(cx: &mut Extractor<'a>, class: &Type<'a>, site: &CallSite<'a, '_>) {
    let Some(written) = site.type_arguments.first().filter(|_| generates(cx)) else { return };
    let (file, place) = (site.env.file(), site.location().place());
    let (constructor, symbol) = (injection::injectable_constructor(cx, class), class.symbol());
    let is_object = symbol.is_some_and(|class| class.kind() == DeclarationKind::Object);
    if constructor.is_none() && !is_object {
        return refuse_edit(cx, place, "no constructor of this type was found; write the definition out");
    }
    let text = file.source.slice(written.span);
    let recipe = add_written_recipe(cx, site, constructor.as_ref(), &text.replace('*', "Any"));
    add_spelling(cx, recipe, "written-type", text);
    if let Some(symbol) = symbol {
        let annotations = annotations::annotations_of(cx, symbol);
        spelling::spell_qualifier(cx, recipe, &annotations, file);
    }
    add_edit(cx, place, "define", recipe, site.name.as_str());
}

/// `create(::T)`. Must come just before the parameters are injected.
pub(in crate::koin) fn note_create<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    callee: &Callee<'a>,
    annotated: &Symbol<'a>,
    site: &CallSite<'a, '_>,
) {
    let Some(written) = site.last_argument().filter(|_| generates(cx)) else { return };
    let file = site.env.file();
    let text: String =
        file.source.tokens(written.span).map(|(_, token)| if token == "::" { "." } else { token }).collect();
    let generic = spelling::erased_arguments(cx, annotated);

    let recipe = add_written_recipe(cx, site, Some(callee), text.trim_start_matches('.'));
    generic.iter().for_each(|arguments| add_spelling(cx, recipe, "type-arguments", arguments));
    let form = if site.receiver.is_some() { "create-on" } else { "create" };
    add_edit(cx, site.location().place(), form, recipe, "");

    let gap = cx.domain.notes.qualifier_gaps.get(&index).copied();
    if let Some((place, form)) = gap.filter(|_| cx.domain.definition(index).qualifier == Qualifier::None) {
        let annotations = annotations::annotations_of(cx, annotated);
        if spelling::spell_qualifier(cx, recipe, &annotations, file) {
            add_edit(cx, place, form, recipe, "");
        }
    }
}

/// `create(::T)` on a scope that belongs to no known definition.
pub(in crate::koin) fn note_loose_create<'a>(
    cx: &mut Extractor<'a>,
    provider: &Provider,
    reference: &Reference<'a>,
    site: &CallSite<'a, '_>,
) {
    if generates(cx) {
        let stem = Name::new(&format!("{}?", ids::location_id(cx, &site.location())));
        let module = modules::add_module(cx, stem, ModuleKind::Orphan, false);
        let (holder, scope) = (cx.domain.next_in(module), provider.scope.unwrap_or_else(root_scope));
        let index = cx.domain.add_definition(DefinitionDraft::new("factory", holder, site.location().place(), scope));
        injection::create(cx, index, reference, site);
        cx.domain.definition(index).crowded_creates.clear();
    }
}

/// Remembers where a definition's call could take the qualifier of what `create` makes in it.
pub(in crate::koin) fn note_qualifier_gap<'a>(cx: &mut Extractor<'a>, index: DefinitionIndex, site: &CallSite<'a, '_>) {
    let Some(lambda) = site.arguments.last().filter(|it| it.trailing && generates(cx)) else { return };
    let file = site.env.file();
    let types_end = site
        .type_arguments
        .last()
        .map_or(site.span.end, |last| after(file, last.span.end, lambda.value.span.start, ">"));
    let (offset, form) = match file.find_token(between(types_end, lambda.value.span.start), "(") {
        Some(open) => (open.end, "qualify-argument"),
        None => (types_end, "qualify-call"),
    };
    cx.domain.notes.qualifier_gaps.insert(index, (file.place(between(offset, offset)), form));
}

/// With no callee, the text names an object.
fn add_written_recipe<'a>(
    cx: &mut Extractor<'a>,
    site: &CallSite<'a, '_>,
    callee: Option<&Callee<'a>>,
    text: &str,
) -> Name {
    let file = site.env.file();
    let recipe = generation_id(cx, site.location().place(), site.name);
    let form = if callee.is_some() { name!("written") } else { name!("written-object") };
    cx.domain.add(fact!(Recipe { recipe, form, callee: Name::new(text) }));
    add_home(cx, recipe, file);
    if let Some(callee) = callee {
        let is_hidden = callee.constructs.is_some()
            && callee.symbol.name() == name!("<init>")
            && callee.symbol.has(Modifiers::PRIVATE);
        let reason = call_obstacle(callee).or(is_hidden.then_some("the constructor is private"));
        reason.iter().for_each(|reason| add_obstacle(cx, recipe, reason));
        recipes::note_arguments(cx, recipe, callee, file);
    }
    recipe
}
