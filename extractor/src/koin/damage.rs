//! Code that cannot be read or followed. It becomes an unknown, never nothing.

use kotlin::eval::CallSite;
use kotlin::index::File;
use kotlin::semantics::{Location, Symbol, Type, Value};
use kotlin::syntax::Expr;

use super::api::{Api, Role};
use super::domain::Extractor;
use super::drafts::{Consumer, Request};
use super::relevance::{Relevance, Relevant};
use super::values::{AsKoin, KoinValue, Owner, Provider, enclosing_definition, hole_reach};
use super::{api, definitions, lookups, modules, start};
use crate::{Name, Place, fact};

/// A file that makes or loads definitions by the DSL holds one of these.
const DEFINING_WORDS: &[&str] = &["odule", "startKoin", "oinApp", "declare", "ScopeDSL"];

/// Damage that may hide any definition.
pub(super) fn add_grave_damage<'a>(cx: &mut Extractor<'a>, place: Place, what: &str) -> Name {
    let damage = cx.domain.unique(&format!("{}/damage", cx.domain.unit));
    cx.domain.add(fact!(Damaged { unit: cx.domain.unit, damage }));
    cx.domain.describe(damage, place, Name::new(what));
    damage
}

fn add_damage<'a>(cx: &mut Extractor<'a>, place: Place, what: &str) {
    let damage = add_grave_damage(cx, place, what);
    let file = cx.domain.sources.file(place.file);
    let has_annotations = file.relevance().is_some_and(|relevance| relevance.has_annotations);
    // The text is searched as it is, since an open comment or string hides its words.
    let may_define = has_annotations || DEFINING_WORDS.iter().any(|part| file.source.text.contains(part));
    if file.relevance().is_none() || !may_define {
        cx.domain.add(fact!(HarmlessDamage { damage }));
    }
}

pub(super) fn note_flaw<'a>(cx: &mut Extractor<'a>, file: &'a File) {
    if let Some(flaw) = file.source.flaw() {
        add_damage(cx, file.place(flaw.span), &flaw.message);
    }
}

pub(super) fn note_broken<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>) {
    let file = symbol.file();
    let concerns_koin =
        |relevance: &Relevance| relevance.has_annotations || relevance.names_koin(file, symbol.declaration().span);
    if file.source.flaw().is_none() && file.relevance().is_some_and(concerns_koin) {
        add_damage(cx, symbol.place(), "this declaration does not parse");
    }
}

pub(super) fn note_unparsed<'a>(cx: &mut Extractor<'a>, at: &Location<'a>) {
    let file = at.env.file();

    let in_module = at
        .env
        .receivers()
        .any(|receiver| matches!(api::role_of(&receiver.ty), Some(Role::Builder | Role::Application)));
    let names_koin = file.relevance().is_some_and(|relevance| relevance.names_koin(file, at.span));
    let changes_graph =
        file.source.words(at.span).any(|word| api::concerns_modules(word, file) || word.contains("Koin"));
    if in_module || (names_koin && changes_graph) {
        add_damage(cx, at.place(), "this code does not parse");
    } else if names_koin {
        note_unknown_request(cx, at, "the code here does not parse");
    }
}

/// One of Koin's objects is handed to code that cannot be followed. Gives the hole that this leaves in a module.
pub(super) fn note_escape<'a>(
    cx: &mut Extractor<'a>,
    value: &Value<'a>,
    at: &Location<'a>,
    supplies: &str,
) -> Option<Name> {
    let module = match value.as_koin()? {
        KoinValue::Builder(builder) => builder.module,
        KoinValue::Application { .. } => start::add_load_call(cx, value, at)?,
        KoinValue::Options(definition) => {
            let draft = cx.domain.definition(*definition);
            draft.bound.push((Type::UNRESOLVED, draft.qualifier));
            return None;
        }
        KoinValue::Provider(Provider { owner: Owner::Definition(definition), .. })
            if matches!(supplies, "anything" | "repository") =>
        {
            let request = Request::Unreadable("the scope is handed to a function that cannot be followed");
            lookups::push_lookup(cx, Consumer::Definition(*definition), request, Type::UNRESOLVED, at);
            return None;
        }
        _ => return None,
    };
    Some(modules::add_hole(cx, module, supplies, at.place()))
}

/// A call of one of Koin's functions that koinlint does not know. It may define, or request, anything.
pub(super) fn note_unknown_function<'a>(
    cx: &mut Extractor<'a>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    cx.argument_values(site);
    cx.effect(|cx| note_unknown_call(cx, receiver.or_else(|| site.env.receivers().next()), &site.location()));
    Value::UNDECLARED
}

/// The same for a member of one of Koin's classes. What the file imports is another library's extension.
pub(super) fn note_unknown_member<'a>(cx: &mut Extractor<'a>, receiver: &Value<'a>, site: &CallSite<'a, '_>) {
    let name = site.name.as_str();
    if name.starts_with(char::is_lowercase)
        && api::is_unknown_function(name)
        && site.env.file().imported(site.name).is_empty()
    {
        note_unknown_call(cx, Some(receiver), &site.location());
    }
}

fn note_unknown_call<'a>(cx: &mut Extractor<'a>, target: Option<&Value<'a>>, at: &Location<'a>) {
    match target.filter(|it| matches!(api::role_of(&it.ty), Some(Role::Builder | Role::Application | Role::Options))) {
        Some(target) => drop(note_escape(cx, target, at, "anything")),
        None => note_unknown_request(cx, at, "koinlint does not know this function of Koin's"),
    }
}

/// `x.get<T>()`, where `x` has no known type and so may be a container or a scope.
pub(super) fn note_untyped_receiver<'a>(
    cx: &mut Extractor<'a>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let name = site.name.as_str();
    let is_lookup = api::is_member(name) && matches!(api::meaning(name, Role::Koin), Some(Api::Lookup(_)));
    let is_qualifier = |it: &Expr| {
        it.as_call().is_some_and(|call| api::meaning(call.name.as_str(), Role::Imported) == Some(Api::Qualifier))
    };
    let has_lookup_shape = site.type_arguments.len() == 1
        && site.arguments.iter().all(|argument| argument.trailing || is_qualifier(&argument.value));
    if is_lookup
        && has_lookup_shape
        && site.env.file().imported(site.name).is_empty()
        && !cx.type_of(receiver).is_known()
    {
        cx.effect(|cx| {
            note_unknown_request(cx, &site.location(), "the type of the receiver is unknown, and may be Koin's")
        });
    }
    None
}

/// `bind` on a definition that a library's function has made, under a qualifier that is not known.
pub(super) fn note_foreign_binding<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let classes = definitions::bound_classes(cx, site);
    cx.effect(|cx| {
        let builder = site.env.receivers().find(|it| api::role_of(&it.ty) == Some(Role::Builder))?;
        let supplies = if classes.iter().all(Type::is_known) { "library" } else { "anything" };
        let hole = note_escape(cx, builder, &site.location(), supplies)?;
        let names = classes.iter().filter_map(Type::name);
        cx.domain.facts.extend(names.map(|class| fact!(MayReturn { source: hole, r#type: class })));
        Some(())
    });
    Value::from_library(Type::from_library())
}

/// Counts a lookup of which nothing is known.
pub(super) fn note_unknown_request<'a>(cx: &mut Extractor<'a>, at: &Location<'a>, reason: &'static str) {
    if let Some(consumer) = lookups::consumer_of(&Provider::any(), at) {
        lookups::push_lookup(cx, consumer, Request::Unreadable(reason), Type::UNRESOLVED, at);
    }
}

/// An imported function that is outside the sources, called in a module or a start block, may be an extension that
/// defines something.
pub(super) fn note_foreign_statement<'a>(
    cx: &mut Extractor<'a>,
    origin: &Value<'a>,
    package: Option<Name>,
    passed: &[Name],
    site: &CallSite<'a, '_>,
) {
    let is_harmless = |package: Name| {
        ["kotlin", "java", "android", "io.kotzilla", "org.koin."]
            .iter()
            .any(|start| package.as_str().starts_with(start))
    };
    if package.is_none_or(is_harmless) || enclosing_definition(site.env).is_some() {
        return;
    }
    if let Some(receiver) = site.env.receivers().next() {
        // It may also define the repository's classes that it is given.
        let hole = note_escape(cx, receiver, &site.location(), hole_reach(origin));
        cx.domain.facts.extend(
            hole.iter()
                .flat_map(|&hole| passed.iter().map(move |&class| fact!(MayReturn { source: hole, r#type: class }))),
        );
    }
}
