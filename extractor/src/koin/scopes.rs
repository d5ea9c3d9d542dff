//! Scopes, and the container and scope that a component asks.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Content, Env, Expected, Type, Value};

use super::api::Role;
use super::domain::Extractor;
use super::drafts::Request;
use super::values::{AsKoin, Builder, KoinValue, Opening, Provider, Qualifier, Slot, root_scope, unknown};
use super::{api, dispatch, lookups, output, values};
use crate::{Name, fact, name};

/// Koin's classes that open a scope for their subclass, with its archetype.
const SCOPED_BASES: &[(&str, Option<&str>)] = &[
    (api::SCOPE_ACTIVITY, Some(api::ACTIVITY_SCOPE)),
    ("org.koin.androidx.scope.RetainedScopeActivity", Some(api::RETAINED_SCOPE)),
    ("org.koin.androidx.scope.ScopeFragment", Some(api::FRAGMENT_SCOPE)),
    ("org.koin.android.scope.ScopeService", None),
    ("org.koin.androidx.scope.ScopeViewModel", Some(api::VIEW_MODEL_SCOPE)),
    ("org.koin.viewmodel.scope.ScopeViewModel", Some(api::VIEW_MODEL_SCOPE)),
];

/// `scope<T> { }`, `scope(named("x")) { }`, or an archetype's block.
pub(super) fn scope_block<'a>(
    cx: &mut Extractor<'a>,
    builder: Builder,
    archetype: Option<&str>,
    site: &CallSite<'a, '_>,
) -> Option<()> {
    let arguments = cx.argument_values(site);
    let (block, qualifier) = arguments.split_last()?;
    let class = cx.type_argument(site, 0);
    let scope = match (archetype, qualifier.first()) {
        (Some(archetype), _) => Name::new(archetype),
        (None, Some(qualifier)) => values::qualifier_of(cx, qualifier).name().unwrap_or_else(unknown),
        (None, None) => class.as_ref().and_then(Type::name).unwrap_or_else(unknown),
    };
    let class = class.or_else(|| cx.resolver.class_named(scope, site.env.file()).as_ref().map(Type::of));
    note_scope_type(cx, scope, class);
    let receiver = KoinValue::Builder(Builder { scope, ..builder }).into_value(name!(api::SCOPE_DSL));
    eval::call_value(cx, block, Some(receiver), Vec::new(), &site.location(), &Expected::default());
    Some(())
}

/// Says what a scope's source is if no known code opens it.
pub(super) fn note_scope_type<'a>(cx: &mut Extractor<'a>, scope: Name, class: Option<Type<'a>>) {
    for class in class.into_iter().chain(api::source_types(scope.as_str()).map(|class| Type::named(Name::new(class)))) {
        let class = output::describe_type(cx, &class);
        cx.domain.add(fact!(ScopeType { scope, r#type: class }));
    }
}

pub(super) fn is_component<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>) -> bool {
    let is_koin = |ancestor: &Type| {
        ancestor.name().is_some_and(|name| name.as_str().starts_with("org.koin.")) && ancestor.symbol().is_none()
    };
    (is_koin(ty) && ty.simple_name().ends_with("Component")) || cx.resolver.supertypes(ty).iter().any(is_koin)
}

/// What a call asks: its receiver if that is Koin's, else the component or Android class that it is called on.
pub(super) fn provider_for<'a>(cx: &mut Extractor<'a>, receiver: Option<&Value<'a>>, env: &Env<'a>) -> Provider {
    let Some(receiver) = receiver else {
        let receivers: Vec<_> = env
            .receivers()
            .filter(|receiver| matches!(receiver.content, Content::Object(_) | Content::Opaque))
            .cloned()
            .collect();
        let component = receivers.iter().find(|receiver| is_component(cx, &receiver.ty));
        return component.map_or_else(Provider::global, |component| component_provider(cx, component, env));
    };
    let ty = cx.type_of(receiver);
    match api::role_of(&ty) {
        Some(role @ (Role::Koin | Role::Scope)) => known_provider(cx, receiver)
            .unwrap_or_else(|| Provider::any().in_scope(if role == Role::Koin { root_scope() } else { unknown() })),
        None if is_component(cx, &ty) => component_provider(cx, receiver, env),
        _ => Provider::global(),
    }
}

/// The one container or scope that a value can be, apart from being unset.
fn known_provider<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> Option<Provider> {
    let alternatives = cx.alternatives(value);
    let mut providers = alternatives.iter().filter_map(|alternative| match alternative.as_koin() {
        Some(KoinValue::Provider(provider)) => Some(provider),
        _ => None,
    });
    let first = providers.next()?;
    providers.all(|other| (other.container, other.scope) == (first.container, first.scope)).then_some(*first)
}

fn component_provider<'a>(cx: &mut Extractor<'a>, component: &Value<'a>, env: &Env<'a>) -> Provider {
    let ty = cx.type_of(component);
    let container = match cx.speculate(|cx| eval::call_without_arguments(cx, component, name!("getKoin"))) {
        Some(koin) => known_provider(cx, &koin).unwrap_or_else(Provider::any),
        None if ty.symbol().is_none() => Provider::any(),
        None => Provider::global(),
    };
    if let Some(scope) = inherited_scope(cx, component, &ty, env) {
        return match eval::member_named(cx, component, name!("scope")) {
            Some(declared) => known_provider(cx, &declared).unwrap_or(scope),
            None => scope,
        };
    }
    container
}

/// The `scope` that a class has from one of Koin's, or that Ktor gives a call.
pub(super) fn inherited_scope<'a>(
    cx: &mut Extractor<'a>,
    component: &Value<'a>,
    ty: &Type<'a>,
    env: &Env<'a>,
) -> Option<Provider> {
    let ancestors: Vec<_> =
        cx.resolver.supertypes(ty).iter().chain([ty]).filter_map(Type::name).map(Name::as_str).collect();
    if let Some((_, archetype)) = SCOPED_BASES.iter().find(|(base, _)| ancestors.contains(base)) {
        return Some(scope_of_class(cx, component, *archetype, true));
    }
    if ancestors.iter().any(|name| name.starts_with("org.koin.") && name.ends_with("ScopeComponent")) {
        return Some(Provider::any().in_scope(unknown()));
    }
    let is_request = (!ty.is_known() || ty.is(name!(api::KTOR_CALL)))
        && dispatch::koin_import(cx, name!("scope"), env.file())
            .is_some_and(|(package, _)| package.as_str().contains("ktor"));
    is_request.then(|| Provider::global().in_scope(name!(api::REQUEST_SCOPE)))
}

/// The scope that is named after an object's class.
fn scope_of_class<'a>(
    cx: &mut Extractor<'a>,
    object: &Value<'a>,
    archetype: Option<&str>,
    is_source: bool,
) -> Provider {
    let ty = cx.type_of(object);
    let is_exact = ty.symbol().is_some_and(|class| !class.is_open());
    let opening = Opening {
        source: Some(ty.clone()).filter(|_| is_source && archetype != Some(api::RETAINED_SCOPE)),
        archetype: archetype.map(Name::new),
        // A fragment's scope is linked to that of whichever activity shows it.
        link: (archetype == Some(api::FRAGMENT_SCOPE)).then(unknown),
    };
    let scope = ty.name().filter(|_| is_exact).unwrap_or_else(unknown);
    Provider {
        opening: Some(Slot::add(&mut cx.domain.objects.openings, opening)),
        ..Provider::global().in_scope(scope)
    }
}

/// `createScope()`, `activityScope()` and their like, in a component.
pub(super) fn own_scope<'a>(
    cx: &mut Extractor<'a>,
    archetype: Option<&str>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let innermost_object =
        || site.env.receivers().find(|receiver| matches!(receiver.content, Content::Object(_) | Content::Opaque));
    let object = receiver.or_else(innermost_object)?.clone();
    let arguments = cx.argument_values(site);
    arguments.iter().for_each(|argument| note_scope_id(cx, argument));
    let is_source = archetype.is_some() || site.name.as_str().ends_with("erviceScope");
    let mut scope = scope_of_class(cx, &object, archetype, is_source);
    if site.name == name!("createScope") && !arguments.is_empty() {
        let opening = written_opening(cx, &arguments, site);
        scope.opening = Some(Slot::add(&mut cx.domain.objects.openings, opening));
    } else if let (Some(uses_parent), Some(slot)) = (arguments.first(), scope.opening)
        && matches!(cx.force(uses_parent).content, Content::Boolean(false))
    {
        cx.domain.objects.openings[slot.0].link = None;
    }
    cx.effect(|cx| note_opening(cx, &scope));
    let is_lazy = !site.name.as_str().starts_with("create") && site.name != name!("viewModelScope");
    Some(if is_lazy { eval::boxed(cx, name!("kotlin.Lazy"), scope.into_scope()) } else { scope.into_scope() })
}

/// A component's `createScope(source)` or `createScope(id, source, archetype)`.
fn written_opening<'a>(cx: &mut Extractor<'a>, arguments: &[Value<'a>], site: &CallSite<'a, '_>) -> Opening<'a> {
    let has_id = arguments.len() > 1 || cx.type_of(&arguments[0]).is(name!("kotlin.String"));
    let argument = |name, position| site.position_of(&[name], position).map(|at| &arguments[at]);
    let source = argument("source", usize::from(has_id)).filter(|source| !source.is_null());
    Opening {
        source: source.map(|source| cx.type_of(source)),
        archetype: argument("scopeArchetype", 2).and_then(|archetype| values::qualifier_of(cx, archetype).name()),
        link: None,
    }
}

/// `koin.createScope<T>(id, source)` and `koin.createScope(id, qualifier, source)`.
pub(super) fn create_scope<'a>(cx: &mut Extractor<'a>, koin: &Provider, site: &CallSite<'a, '_>) -> Value<'a> {
    let class = cx.type_argument(site, 0);
    let mut argument =
        |names: &[&str], position| site.argument(names, position).map(|written| cx.value_of(written, site.env));
    let id = argument(&["scopeId"], 0);
    let qualifier = if class.is_none() { argument(&["qualifier"], 1) } else { None };
    let first_option = if class.is_none() { 2 } else { 1 };
    let (source, archetype) = (argument(&["source"], first_option), argument(&["scopeArchetype"], first_option + 1));
    id.iter().for_each(|id| note_scope_id(cx, id));
    let qualifier = match (class, qualifier, id) {
        (Some(class), ..) => Qualifier::of(class.name().map(Name::as_str)),
        (None, Some(qualifier), _) => values::qualifier_of(cx, &qualifier),
        (None, None, Some(component)) => return scope_of_class(cx, &component, None, false).into_scope(),
        (None, None, None) => Qualifier::Unknown,
    };
    let source = source.filter(|source| !source.is_null()).map(|source| cx.type_of(&source));
    let archetype = archetype.and_then(|archetype| values::qualifier_of(cx, &archetype).name());
    let opening = Some(Slot::add(&mut cx.domain.objects.openings, Opening { source, archetype, link: None }));
    let scope = Provider { opening, ..koin.in_scope(qualifier.name().unwrap_or_else(unknown)) };
    cx.effect(|cx| note_opening(cx, &scope));
    scope.into_scope()
}

/// An argument of a call that creates a scope is its id, unless it is known to be no string.
fn note_scope_id<'a>(cx: &mut Extractor<'a>, argument: &Value<'a>) {
    cx.effect(|cx| {
        let ty = cx.type_of(argument);
        if !ty.is_known() || ty.is(name!("kotlin.String")) {
            let id = cx.text_of(argument).map_or_else(unknown, |id| Name::new(&id));
            cx.domain.add(fact!(CreatesScopeId { unit: cx.domain.unit, id }));
        }
    });
}

/// `getScope(id)` and `getScopeOrNull(id)`.
pub(super) fn get_scope<'a>(cx: &mut Extractor<'a>, provider: &Provider, site: &CallSite<'a, '_>) -> Value<'a> {
    let arguments = cx.argument_values(site);
    // Compose's `KoinScope` creates scopes by ids that are not followed.
    let may_throw = site.name == name!("getScope") && !cx.execution.guarded;
    if may_throw && !cx.domain.sources.traits.uses_compose_scopes {
        cx.effect(|cx| {
            let id = Name::new(&cx.text_of(arguments.first()?)?);
            let consumer = lookups::consumer_of(provider, &site.location())?;
            lookups::push_lookup(cx, consumer, Request::ScopeId(id), Type::named(name!(api::SCOPE)), &site.location());
            Some(())
        });
    }
    provider.in_scope(unknown()).into_scope()
}

pub(super) fn note_opening<'a>(cx: &mut Extractor<'a>, provider: &Provider) {
    let (Some(scope), Some(slot)) = (provider.scope, provider.opening) else { return };
    let opening = cx.domain.objects.openings[slot.0].clone();
    let unit = cx.domain.unit;
    cx.domain.add(fact!(OpensScope { unit, scope }));
    cx.domain.facts.extend(opening.archetype.map(|archetype| fact!(ScopeArchetype { unit, scope, archetype })));
    cx.domain.facts.extend(opening.link.map(|link| fact!(ScopeLink { unit, from: scope, to: link })));
    // A source of unknown type is most likely what the scope is named after.
    let named_after = || Type::named(scope);
    let mut sources =
        Vec::from_iter(opening.source.clone().map(|source| if source.is_known() { source } else { named_after() }));
    let implied = opening.archetype.into_iter().flat_map(|archetype| api::source_types(archetype.as_str()));
    sources.extend(implied.map(|class| Type::named(Name::new(class))));
    for source in sources {
        let source = output::describe_type(cx, &source);
        cx.domain.add(fact!(ScopeSource { unit, scope, r#type: source }));
    }
}

pub(super) fn link_scopes<'a>(cx: &mut Extractor<'a>, from: &Provider, site: &CallSite<'a, '_>) -> Value<'a> {
    for target in cx.argument_values(site) {
        let to = known_provider(cx, &target).and_then(|target| target.scope);
        let (from, to) = (from.scope.unwrap_or_else(unknown), to.unwrap_or_else(unknown));
        cx.domain.add(fact!(ScopeLink { unit: cx.domain.unit, from, to }));
    }
    Value::unit()
}
