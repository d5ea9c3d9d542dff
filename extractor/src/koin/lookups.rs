//! `get()`, `inject()` and every other way to ask Koin for something.

use std::rc::Rc;

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Content, Expected, Location, Purpose, Reference, Timing, Type, UnknownReason, Value};
use kotlin::syntax::{DeclarationKind, Expr, ExprKind, Language};

use super::api::{LookupForm, Role};
use super::domain::Extractor;
use super::drafts::{Consumer, LookupDraft, ModuleKind, Request};
use super::passed::PassedValue;
use super::values::{Owner, Provider, Qualifier, enclosing_definition, root_scope, unknown};
use super::wrappers::is_helper;
use super::{api, definitions, dispatch, ids, passed, scopes, values};
use crate::{Name, fact, name};

/// The arguments of a lookup, by what they are for.
#[derive(Default)]
struct Arguments<'a> {
    class: Option<Type<'a>>,
    qualifier: Qualifier,
    passes: Vec<PassedValue<'a>>,
    scope: Option<Provider>,
}

fn is_class_value(ty: &Type) -> bool {
    ty.is(name!("kotlin.reflect.KClass")) || ty.is(name!("java.lang.Class"))
}

pub(super) fn lookup_call<'a>(
    cx: &mut Extractor<'a>,
    form: LookupForm,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    if !is_lookup(cx, receiver, site) {
        return None;
    }
    let timing = if form.lazy { Timing::Later } else { Timing::Now };
    let arguments = cx.at_time(timing, |cx| lookup_arguments(cx, form, site));
    let expected = if form.lazy || form.all { site.expected.element() } else { site.expected.clone() };
    // Code that expects `Any` is passing on a class that it was given.
    let expected = expected.map(|ty| Some(ty.clone()).filter(|ty| !ty.is(name!("kotlin.Any"))));
    let is_told = |ty: &Type| !ty.is(name!("kotlin.Any")) || arguments.qualifier != Qualifier::Unknown;
    let written = cx.type_argument(site, 0).filter(is_told);
    let written = arguments.class.clone().filter(|class| class.is_known() || written.is_none()).or(written);
    let written =
        written.filter(|ty| !ty.is(name!("kotlin.Any")) || arguments.class.as_ref().is_none_or(Type::is_known));
    let is_variable = matches!(written, Some(Type::Unknown(UnknownReason::Variable(_))));
    let used_as =
        expected.known().filter(|it| arguments.class.is_some() && it.symbol().is_some() && !it.is_guessed()).cloned();
    let ty = written.filter(|_| !is_variable || expected.known().is_none()).or(expected.ty).unwrap_or(Type::UNRESOLVED);
    cx.effect(|cx| {
        let has_scope = arguments.scope.is_some();
        let provider = match arguments.scope {
            Some(scope) => scope,
            None if form.composed => Provider::root(cx.domain.composition)
                .in_scope(if cx.domain.sources.traits.uses_compose_scopes { unknown() } else { root_scope() }),
            None => scopes::provider_for(cx, receiver, site.env),
        };
        let is_raw = site.arguments.iter().any(|argument| is_raw_qualifier(&argument.value));
        let marks = [
            (form.optional && !site.env.file().source.is_asserted(site.span), "optional"),
            (form.all, "all"),
            (form.view_model, "view-model"),
            (form.shared || site.arguments.iter().filter_map(|it| it.name).any(names_owner), "shared"),
            (is_raw, "raw-string"),
            (form.composed && provider.container == name!("any") && !has_scope, "composed"),
            (
                provider.container == name!("global") && (is_component_call(cx, site) || names_global_context(site)),
                "component",
            ),
        ];
        let marks = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
        let known = cx.domain.lookups.len();
        cx.at_time(timing, |cx| {
            add_lookup(cx, &provider, ty.clone(), arguments.qualifier, marks, arguments.passes, site)
        });
        cx.domain.lookups[known..].iter_mut().for_each(|lookup| lookup.used_as = used_as.clone());
    });
    let value = Value { ty: ty.clone(), content: Content::Injected };
    Some(match form {
        _ if site.name == name!("KoinViewModelFactory") => {
            Value::from_library(Type::named(name!("org.koin.viewmodel.factory.KoinViewModelFactory")))
        }
        LookupForm { all: true, .. } => Value::opaque(Type::list(ty)),
        LookupForm { lazy: true, .. } => Value { ty: Type::lazy(ty), content: Content::Boxed(Rc::new(value)) },
        _ => value,
    })
}

fn names_owner(parameter: Name) -> bool {
    matches!(parameter.as_str(), "owner" | "ownerProducer" | "viewModelStoreOwner")
}

/// Whether Koin's imported `get` or `inject` is an extension of this receiver. Ktor's own properties have no type here.
fn is_extended<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>, site: &CallSite<'a, '_>) -> bool {
    if ty.is_known() {
        let ancestors = cx.resolver.supertypes(ty);
        return ancestors.iter().chain([ty]).filter_map(Type::name).any(|it| api::has_lookup_extensions(it.as_str()));
    }
    let is_ktor = |(package, _): (Name, Name)| api::is_ktor_package(package);
    matches!(site.receiver.map(|it| &it.kind), Some(ExprKind::Name(name)) if matches!(name.as_str(), "call" | "application"))
        && dispatch::koin_import(cx, site.name, site.env.file()).is_some_and(is_ktor)
}

/// A lookup through a component's or an Android class's extension. Ktor's extensions use the plugin's container.
fn is_component_call<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> bool {
    let import = site.receiver.is_none().then(|| dispatch::koin_import(cx, site.name, site.env.file())).flatten();
    import.is_some_and(|(package, _)| !api::is_ktor_package(package))
}

/// `GlobalContext.get().get()` or `KoinPlatform.getKoin().get()`.
fn names_global_context(site: &CallSite) -> bool {
    let context = site.receiver.and_then(Expr::as_call).filter(|call| !call.name.as_str().ends_with("OrNull"));
    let holder = context.and_then(|call| call.receiver.as_ref()).map(|holder| &holder.kind);
    matches!(holder, Some(ExprKind::Name(name)) if matches!(name.as_str(), "GlobalContext" | "KoinPlatform"))
}

/// Tells Koin's `get` from a map's, a route's or any other library's.
fn is_lookup<'a>(cx: &mut Extractor<'a>, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> bool {
    if !api::is_common(site.name.as_str()) {
        return true;
    }
    let role = receiver.and_then(|receiver| api::role_of(&receiver.ty));
    if site.receiver.is_some() && role.is_some() {
        return true;
    }
    let has_namesake = site.env.file().imported(site.name).iter().any(|(package, _)| !api::is_api_package(*package));
    if let Some(receiver) = receiver.filter(|_| site.receiver.is_some()) {
        let is_this = site.receiver.is_some_and(|written| matches!(written.kind, ExprKind::This(_)));
        let ty = cx.type_of(receiver);
        let is_typed = !site.type_arguments.is_empty() && !has_namesake && site.name != name!("getOrNull");
        if !is_this
            && !is_typed
            && !scopes::is_component(cx, &ty)
            && !is_extended(cx, &ty, site)
            && (site.name != name!("inject") || !site.arguments.is_empty())
        {
            return false;
        }
    }
    let Some(first) = site.arguments.first().filter(|first| first.name.is_none()) else {
        return site
            .arguments
            .first()
            .and_then(|first| first.name)
            .is_none_or(|name| !matches!(name.as_str(), "path" | "key" | "urlString" | "index"))
            || site.name == name!("viewModel");
    };
    if matches!(first.value.kind, ExprKind::Lambda(_)) {
        let passes = site.env.file().source.words(first.value.span).any(|word| word.starts_with("parameter"));
        return passes
            || (!has_namesake
                && (role == Some(Role::Scope) || !site.type_arguments.is_empty() || site.expected.known().is_some()));
    }
    let first = cx.delayed(&first.value, site.env, Expected::default());
    let ty = cx.type_of(&first);
    let is_qualifier = ty.is(name!("kotlin.Nothing"))
        || ty.simple_name().ends_with("Qualifier")
        || cx.resolver.upcast(&ty, name!(api::QUALIFIER)).is_some();
    let is_innermost = site.env.receivers().next().is_some_and(|innermost| api::role_of(&innermost.ty).is_some());
    is_qualifier || is_class_value(&ty) || (!ty.is_known() && (is_innermost || !site.type_arguments.is_empty()))
}

fn lookup_arguments<'a>(cx: &mut Extractor<'a>, form: LookupForm, site: &CallSite<'a, '_>) -> Arguments<'a> {
    let scope = form.in_some_scope.then(|| Provider::any().in_scope(unknown()));
    let mut found = Arguments { scope, ..Arguments::default() };
    let mut qualifier_position = form.before_qualifier;
    // Java has no reified forms, so its first argument is the class, whatever gives it.
    let is_java = site.env.file().source.language == Language::Java;
    for (position, argument) in site.arguments.iter().enumerate() {
        let value = cx.argument_value(site, &argument.value, &Expected::default());
        let ty = cx.type_of(&value);
        let is_parameters = ty.function_shape().is_some() || ty.is(name!(api::PARAMETERS));
        match argument.name.map(Name::as_str) {
            None | Some("clazz" | "vmClass" | "kClass")
                if is_class_value(&ty) || (is_java && position == 0 && !ty.is_known()) =>
            {
                found.class = definitions::classes_in(cx, &value).pop();
                (found.qualifier, qualifier_position) = (Qualifier::None, position + 1 + form.before_qualifier);
            }
            Some("parameters" | "parametersHolder" | "params") => {
                found.passes = passed::passed_values(cx, &value, site)
            }
            None if is_parameters => found.passes = passed::passed_values(cx, &value, site),
            None | Some("scope") if ty.is(name!(api::SCOPE)) => {
                found.scope = Some(scopes::provider_for(cx, Some(&value), site.env))
            }
            Some("scope") => found.scope = Some(Provider::any().in_scope(unknown())),
            Some("qualifier") => found.qualifier = values::qualifier_of(cx, &value),
            None if position == qualifier_position => found.qualifier = values::qualifier_of(cx, &value),
            _ => {}
        }
    }
    found
}

/// A library that is handed `{ parametersOf(…) }` asks Koin for something with it.
pub(super) fn note_library_request<'a>(cx: &mut Extractor<'a>, argument: &Value<'a>, site: &CallSite<'a, '_>) {
    if passed::gives_parameters(cx, argument) {
        let passes = passed::passed_values(cx, argument, site);
        add_lookup(cx, &Provider::any(), Type::from_library(), Qualifier::None, Vec::new(), passes, site);
    }
}

/// `owner::property.inject()`, with the container or the scope to ask if it is not the global one.
pub(super) fn inject_property<'a>(
    cx: &mut Extractor<'a>,
    property: &Reference<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let asked = cx.argument_values(site).pop();
    let provider = asked.map_or_else(Provider::global, |asked| scopes::provider_for(cx, Some(&asked), site.env));
    let ty = eval::referenced_result(cx, property).0;
    fixed_lookup(cx, &provider, ty, site);
    Value::unit()
}

/// `androidContext()` and its like.
pub(super) fn fixed_lookup<'a>(
    cx: &mut Extractor<'a>,
    provider: &Provider,
    ty: Type<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    cx.effect(|cx| add_lookup(cx, provider, ty.clone(), Qualifier::None, Vec::new(), Vec::new(), site));
    Value { ty, content: Content::Injected }
}

fn add_lookup<'a>(
    cx: &mut Extractor<'a>,
    provider: &Provider,
    ty: Type<'a>,
    qualifier: Qualifier,
    mut marks: Vec<&'static str>,
    passes: Vec<PassedValue<'a>>,
    site: &CallSite<'a, '_>,
) {
    let Some(consumer) = consumer_of(provider, &site.location()) else { return };
    // Koin answers a lookup with a value that it passes itself, if that has the type.
    let answers_itself = qualifier == Qualifier::None && passes.iter().any(|passed| passed.has_class(&ty));
    marks.extend((cx.execution.guarded || answers_itself).then_some("guarded"));
    // Every lambda that is not seen to be called is conditional, which says nothing of what it needs.
    let is_skippable = cx.execution.conditional && cx.execution.timing == Timing::Now;
    marks.extend((is_skippable || cx.execution.condition.is_some()).then_some("conditional"));
    marks.extend(ty.is_guessed().then_some("guessed"));
    marks.extend(is_in_default(site).then_some("default"));
    marks.extend(match cx.execution.timing {
        Timing::Now => None,
        Timing::Unknown => Some("untimed"),
        Timing::Later => Some("deferred"),
    });
    let (scope, constructing) = match &consumer {
        Consumer::Caller { symbol, .. } => {
            let in_constructor = symbol.kind() != DeclarationKind::Function && cx.execution.timing == Timing::Now;
            (
                provider.scope.filter(|scope| *scope != root_scope()),
                symbol.parent().filter(|_| in_constructor).map(|class| class.qualified()),
            )
        }
        _ => (provider.scope, None),
    };
    scopes::note_opening(cx, provider);
    let is_named = matches!(consumer, Consumer::Definition(_)) && provider.owner == Owner::Code;
    let container = Some(provider.container).filter(|container| is_named && *container != name!("any"));
    let request = Request::Written { marks, scope, passes, constructing, container };
    push_lookup(cx, consumer, request, ty, &site.location()).qualifier = qualifier;
    if let Some(last) = cx.domain.lookups.last_mut() {
        last.parameter = site.expected.parameter;
    }
}

/// Whether a call is in the default value of a parameter of the function that is being walked.
fn is_in_default(site: &CallSite) -> bool {
    let frame = site.env.frame();
    let mut defaults = frame.symbol.declaration().parameters.iter().filter_map(|parameter| parameter.default.as_ref());
    frame.purpose == Purpose::Walk && defaults.any(|code| (code.span.start..code.span.end).contains(&site.span.start))
}

pub(super) fn push_lookup<'a, 'c>(
    cx: &'c mut Extractor<'a>,
    consumer: Consumer<'a>,
    request: Request<'a>,
    ty: Type<'a>,
    at: &Location<'a>,
) -> &'c mut LookupDraft<'a> {
    let at = at.reported();
    let site = site_id(cx, &consumer, &at);
    cx.domain.lookups.push(LookupDraft {
        consumer,
        request,
        ty,
        qualifier: Qualifier::None,
        place: at.place(),
        parameter: None,
        site,
        used_as: None,
        fallback_of: Vec::new(),
    });
    let last = cx.domain.lookups.len() - 1;
    &mut cx.domain.lookups[last]
}

/// Whom a lookup is recorded for. `None` if the walk of its own file records it.
pub(super) fn consumer_of<'a>(provider: &Provider, at: &Location<'a>) -> Option<Consumer<'a>> {
    let caller = at.env.frame().caller.clone();
    match provider.owner {
        Owner::Definition(definition) => Some(Consumer::Definition(definition)),
        Owner::Unbound => caller.map(Consumer::Nobody),
        Owner::Code => (enclosing_definition(&at.env).map(Consumer::Definition))
            .or_else(|| Some(Consumer::Caller { symbol: caller?, container: provider.container })),
    }
}

/// The id under which all evaluations of a lookup count as one. `None` if this is the only one.
pub(super) fn site_id<'a>(cx: &mut Extractor<'a>, consumer: &Consumer<'a>, at: &Location<'a>) -> Option<Name> {
    let frame = at.env.frame();
    let is_only = frame.purpose == Purpose::Walk
        && !is_helper(&frame.symbol)
        && match consumer {
            Consumer::Definition(definition) => cx.domain.module_kind_of(*definition) == ModuleKind::Closed,
            Consumer::Caller { .. } => true,
            Consumer::Nobody(_) => false,
        };
    (!is_only).then(|| Name::new(&format!("{}!", ids::location_id(cx, at))))
}

/// `getProperty("key")`, which throws without a default.
pub(super) fn get_property<'a>(cx: &mut Extractor<'a>, provider: &Provider, site: &CallSite<'a, '_>) -> Value<'a> {
    let arguments = cx.argument_values(site);
    let ty = cx.type_argument(site, 0).or(site.expected.known().cloned());
    let ty = ty.or_else(|| arguments.get(1).map(|default| cx.type_of(default))).unwrap_or(Type::UNRESOLVED);
    if let ([key], false) = (&arguments[..], cx.execution.guarded)
        && let Some(key) = cx.text_of(key)
        && let Some(consumer) = consumer_of(provider, &site.location())
    {
        cx.effect(|cx| {
            push_lookup(cx, consumer, Request::Property(Name::new(&key)), ty.clone(), &site.location());
        });
    }
    Value::opaque(ty)
}

/// `setProperty("key", value)`, `properties(mapOf(…))`, or properties from a file or the environment.
pub(super) fn set_properties<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let arguments = cx.argument_values(site);
    let keys = match (site.name.as_str(), arguments.first()) {
        ("setProperty", Some(key)) => vec![cx.text_of(key)],
        ("properties", Some(map)) => (eval::items_of(cx, map).iter())
            .map(|item| match &cx.force(&item.value).content {
                Content::Pair(pair) => cx.text_of(&pair.0),
                _ => None,
            })
            .collect(),
        _ => vec![None],
    };
    for key in keys {
        cx.domain
            .add(fact!(SetsProperty { unit: cx.domain.unit, name: key.map_or_else(unknown, |key| Name::new(&key)) }));
    }
    Value::unit()
}

pub(super) fn is_raw_qualifier(argument: &Expr) -> bool {
    let ExprKind::Call(call) = &argument.kind else { return false };
    api::meaning(call.name.as_str(), Role::Imported) == Some(api::Api::Qualifier)
        && call.arguments.first().is_some_and(|text| matches!(text.value.kind, ExprKind::Text(_)))
}
