//! How to make an annotated definition's object: what to call, and with which arguments.

use kotlin::eval;
use kotlin::index::File;
use kotlin::semantics::{Callee, Symbol, Type, UnknownReason, written_name};
use kotlin::syntax::{DeclarationKind, Language, Modifiers, Parameter};

use super::generated::flat_name;
use super::spelling::{hiddenness, spelled};
use super::{add_home, add_marks, add_obstacle, add_spelling, generates, generation_id, spelling};
use crate::koin::annotations::Annotations;
use crate::koin::domain::Extractor;
use crate::koin::drafts::{DefinitionIndex, Holder};
use crate::koin::values::{root_scope, unknown};
use crate::koin::{annotations, api};
use crate::{Name, fact, name};

/// A parameter whose lookup has no id yet.
pub(super) struct Argument {
    recipe: Name,
    position: i32,
    id: Name,
}

/// Why generated code cannot call a constructor or a function with injected arguments alone.
pub(super) fn call_obstacle(callee: &Callee) -> Option<&'static str> {
    let declaration = callee.symbol.declaration();
    match callee.constructs.as_ref().and_then(Type::symbol) {
        Some(class) if class.has(Modifiers::ABSTRACT | Modifiers::SEALED | Modifiers::ENUM | Modifiers::INNER) => {
            Some("an abstract, enum or inner class cannot be constructed")
        }
        Some(_) => None,
        None if callee.symbol.has(Modifiers::SUSPEND) => Some("a definition cannot call a suspend function"),
        None => (!declaration.context_parameters.is_empty()).then_some("context parameters cannot be injected"),
    }
}

/// Must come just before the definition's parameters are injected.
pub(in crate::koin) fn note_recipe<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    symbol: &Symbol<'a>,
    annotations: &Annotations<'a>,
    callee: Option<&Callee<'a>>,
) {
    let Some(stem) = cx.domain.definition(index).stem.filter(|_| generates(cx)) else { return };
    let recipe = cx.domain.versioned(stem, false);
    let is_scanned = matches!(cx.domain.definition(index).holder, Holder::Package(_));
    let (form, name) = match symbol.kind() {
        DeclarationKind::Object => (name!("object"), symbol.qualified()),
        DeclarationKind::Class => (name!("class"), symbol.qualified()),
        _ if is_scanned || symbol.parent().is_some_and(|it| it.has(Modifiers::COMPANION)) => {
            (name!("function"), symbol.qualified())
        }
        _ => (name!("member"), symbol.name()),
    };
    cx.domain.add(fact!(Recipe { recipe, form, callee: name }));
    add_home(cx, recipe, symbol.file());
    if is_scanned {
        spell_bridge(cx, recipe, symbol);
    }
    if let Some(arguments) = spelling::erased_arguments(cx, symbol) {
        add_spelling(cx, recipe, "type-arguments", &arguments);
    }
    let reason = hiddenness(callee.map_or(symbol, |callee| &callee.symbol)).or_else(|| {
        let has_receiver = symbol.declaration().receiver.is_some();
        let of_receiver = has_receiver.then_some("the receiver of an extension function cannot be injected");
        of_receiver.or_else(|| call_obstacle(callee?)).map(str::to_owned)
    });
    reason.iter().for_each(|reason| add_obstacle(cx, recipe, reason));
    let is_platform_made = lacks_shared_constructor(cx, symbol);
    add_marks(cx, recipe, &[(is_platform_made, "platform-made")]);
    spelling::spell_qualifier(cx, recipe, annotations, symbol.file());
    spell_scope(cx, recipe, index, annotations);
    spell_bindings(cx, recipe, index);
    callee.iter().for_each(|callee| note_arguments(cx, recipe, callee, symbol.file()));
}

/// An `expect` class that declares no constructor can be made only by a platform's code.
pub(super) fn lacks_shared_constructor<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) -> bool {
    class.kind() == DeclarationKind::Class
        && class.is_expected()
        && cx.resolver.own_members(class, name!("<init>")).is_empty()
}

/// Names the function by which another project's scan registers the definition.
fn spell_bridge<'a>(cx: &mut Extractor<'a>, recipe: Name, symbol: &Symbol<'a>) {
    let package = symbol.file().source.package;
    let mut name = flat_name(symbol.qualified().as_str(), package.as_str());
    if symbol.kind() == DeclarationKind::Function {
        name.insert(0, '_');
        if overloads_of(cx, symbol).len() > 1 {
            let types = symbol.declaration().parameters.iter().filter_map(|it| it.declared_type.as_ref());
            types.for_each(|written| name.extend(["_", written_name(written)]));
        }
    }
    add_spelling(cx, recipe, "bridge", format!("{package}.define{name}").trim_start_matches('.'));
}

fn spell_scope<'a>(cx: &mut Extractor<'a>, recipe: Name, index: DefinitionIndex, annotations: &Annotations<'a>) {
    let scope = cx.domain.definition(index).scope;
    let class =
        annotations::annotation_classes(cx, annotations, "Scope", "value", None).and_then(|mut classes| classes.pop());
    let archetype = api::ARCHETYPES.iter().find(|(.., name)| *name == scope.as_str() && !annotations.has("Scope"));
    match (class.filter(|class| class.is(scope)), archetype) {
        _ if scope == root_scope() => {}
        _ if scope == unknown() => add_obstacle(cx, recipe, "the scope is unknown"),
        (Some(class), _) => {
            spelling::nameable(cx, recipe, &class, "the scope");
            add_spelling(cx, recipe, "scope-class", scope.as_str());
        }
        (None, Some((_, block, _))) => add_spelling(cx, recipe, "scope-archetype", block),
        (None, None) => add_spelling(cx, recipe, "scope-text", scope.as_str()),
    }
}

fn spell_bindings<'a>(cx: &mut Extractor<'a>, recipe: Name, index: DefinitionIndex) {
    let draft = cx.domain.definition(index);
    // Koin's `worker` adds that binding by itself.
    let is_implied = |class: &Type| draft.kind == "worker" && class.is(name!("androidx.work.ListenableWorker"));
    let bound: Vec<_> = draft.bound.iter().map(|(class, _)| class.clone()).filter(|it| !is_implied(it)).collect();
    for (position, class) in (0..).zip(&bound) {
        if let Some(class) = spelling::nameable(cx, recipe, class, "a supertype or binding") {
            cx.domain.add(fact!(RecipeBinding { recipe, position, class }));
        }
    }
}

fn overloads_of<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>) -> Vec<Symbol<'a>> {
    let found = match function.parent() {
        Some(class) => cx.resolver.own_members(class, function.name()),
        None => cx.resolver.top_level(function.file().source.package, function.name(), function.file()),
    };
    let is_overload = |it: &Symbol| it.kind() == function.kind() && it.is_expected() == function.is_expected();
    found.into_iter().filter(is_overload).collect()
}

/// The functions that are named like the class that a constructor makes, and so overload it.
fn namesakes_of<'a>(cx: &mut Extractor<'a>, callee: &Callee<'a>, user: &'a File) -> Vec<Symbol<'a>> {
    let Some(class) = callee.constructs.as_ref().and_then(Type::symbol) else { return Vec::new() };
    let imported = user.imported(class.name()).iter().copied();
    let places = imported.chain([class.file(), user].map(|file| (file.source.package, class.name())));
    let found: Vec<_> = places.flat_map(|(package, name)| cx.resolver.top_level(package, name, user)).collect();
    found
        .into_iter()
        .filter(|it| it.kind() == DeclarationKind::Function && it.declaration().receiver.is_none())
        .collect()
}

/// Of two overloads that fit, Kotlin picks the one that needs no default value.
fn takes_the_call(function: &Symbol, constructor: &Callee) -> bool {
    let signature = |it: &Parameter| (it.name, it.declared_type.as_ref().map(|ty| written_name(ty).to_owned()));
    let required = constructor.parameters().iter().filter(|it| it.default.is_none()).map(signature);
    required.eq(function.declaration().parameters.iter().map(signature))
}

/// Describes the parameters that are about to become lookups, for code in `user`'s project.
pub(super) fn note_arguments<'a>(cx: &mut Extractor<'a>, recipe: Name, callee: &Callee<'a>, user: &'a File) {
    let is_java = callee.symbol.file().source.language == Language::Java;
    add_marks(cx, recipe, &[(is_java, "positional")]);
    // Names tell most overloads apart, and the compiler then infers every type.
    let namesakes = namesakes_of(cx, callee, user);
    if namesakes.iter().any(|function| takes_the_call(function, callee)) {
        add_obstacle(cx, recipe, "Kotlin would call the function of the class's name; write the definition out");
    }
    let needs_types = overloads_of(cx, &callee.symbol).iter().chain(&namesakes).any(|other| {
        let has = |wanted: &Parameter| other.declaration().parameters.iter().any(|it| it.name == wanted.name);
        other.key() != callee.symbol.key()
            && (is_java || callee.parameters().iter().all(|it| it.default.is_some() || has(it)))
    });
    let first_lookup = cx.domain.lookups.len();
    for (position, (ty, fills)) in eval::parameters_of_callee(cx, callee).into_iter().enumerate() {
        let id = generation_id(cx, fills.place, fills.name);
        let parameter = &callee.parameters()[position];
        add_spelling(cx, id, "name", fills.name.as_str());
        spell_request(cx, id, parameter, &callee.symbol, user);
        let declared = cx.resolver.header_type(&callee.symbol, parameter.declared_type.as_ref());
        if matches!(declared, Some(Type::Unknown(UnknownReason::Variable(_)))) && !ty.is_known() {
            add_obstacle(cx, id, "the parameter's type is a type parameter, which names no class to look up");
        }
        // Nothing tells the compiler the element of a nullable `Lazy`, which KSP looks up before it wraps it.
        if needs_types || ty.is_nullable() && ty.is(name!("kotlin.Lazy")) {
            let whole = spelled(&ty.clone().changed(|class| class.nullable = false));
            whole.iter().for_each(|text| add_spelling(cx, id, "type", text));
            let element = ty.argument(0).as_ref().and_then(spelled);
            element.iter().for_each(|text| add_spelling(cx, id, "element-type", text));
        }
        let argument = Argument { recipe, position: position as i32, id };
        cx.domain.notes.arguments.insert(first_lookup + position, argument);
    }
}

fn spell_request<'a>(
    cx: &mut Extractor<'a>,
    argument: Name,
    parameter: &'a Parameter,
    owner: &Symbol<'a>,
    user: &'a File,
) {
    if parameter.annotations.is_empty() {
        return;
    }
    let annotations = annotations::resolve_annotations(cx, &parameter.annotations, owner);
    spelling::spell_qualifier(cx, argument, &annotations, user);
    if let Some(annotation) = ["Property", "ScopeId"].into_iter().find(|name| annotations.has(name)) {
        match annotations::annotation_name(cx, &annotations, annotation).filter(|key| *key != unknown()) {
            Some(key) => add_spelling(cx, argument, "key", key.as_str()),
            None => add_obstacle(cx, argument, &format!("the argument of `@{annotation}` is unknown")),
        }
    }
}

/// Is told the id of each lookup in turn.
pub(in crate::koin) fn note_lookup<'a>(cx: &mut Extractor<'a>, lookup: Name) {
    let notes = &mut cx.domain.notes;
    if let Some(Argument { recipe, position, id }) = notes.arguments.remove(&notes.written_lookups) {
        cx.domain.facts.push(fact!(RecipeArgument { recipe, position, argument: id, lookup }));
    }
    notes.written_lookups += 1;
}

pub(super) fn note_property_value<'a>(cx: &mut Extractor<'a>, property: &Symbol<'a>, annotations: &Annotations<'a>) {
    for key in annotations::annotation_texts(cx, annotations, "PropertyValue", "value", None) {
        let recipe = generation_id(cx, property.place(), property.name());
        cx.domain.add(fact!(Recipe { recipe, form: name!("value"), callee: property.qualified() }));
        add_spelling(cx, recipe, "default-of", key.as_str());
        add_home(cx, recipe, property.file());
        let needs_object = property.parent().is_some_and(|class| class.kind() != DeclarationKind::Object);
        let of_member = || needs_object.then(|| "a `@PropertyValue` must be top-level or in an object".to_owned());
        hiddenness(property).or_else(of_member).iter().for_each(|reason| add_obstacle(cx, recipe, reason));
    }
}
