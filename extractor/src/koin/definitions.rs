//! Definitions written in the DSL, and their options.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Closure, Content, Env, Execution, Expected, Purpose, Timing, Type, UnknownReason, Value};
use kotlin::syntax::{Expr, ExprKind, Modifiers};

use super::api::Api;
use super::domain::Extractor;
use super::drafts::{Consumer, DefinitionDraft, DefinitionIndex, LookupDraft, ModuleKind, Request};
use super::lookups::is_raw_qualifier;
use super::values::{AsKoin, Builder, KoinValue, Owner, Provider, Qualifier, root_scope};
use super::{api, contents, generation, ids, injection, lookups, start, values};
use crate::{FilledParameter, Name, name};

pub(super) fn definition_call<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    builder: Builder,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let kind = match meaning {
        Api::Define(kind) | Api::DefineByReference(kind) => kind,
        _ => "single",
    };
    let at = site.location().reported();
    let mut draft = DefinitionDraft::new(kind, cx.domain.next_in(builder.module), at.place(), builder.scope);
    let module = cx.domain.module(builder.module);
    draft.eager = module.eager && kind == "single";
    (draft.conditional, draft.condition) = (cx.execution.conditional, cx.execution.condition);
    if module.kind != ModuleKind::Closed || at.env.frame().purpose != Purpose::Walk {
        draft.origin = Some(Name::new(&ids::location_id(cx, &at)));
    }
    draft.code = Some(contents::hash_code(cx, site));
    let index = cx.domain.add_definition(draft);
    let waiting = cx.uncalled_mark();
    let arguments = cx.argument_values(site);
    cx.under(Execution::default(), |cx| {
        match meaning {
            Api::DefineByReference(_) => define_by_reference(cx, index, &arguments, site),
            Api::Navigation => define_navigation(cx, index, &arguments, site),
            _ => define(cx, index, &arguments, site),
        }
        eval::walk_uncalled(cx, waiting, Timing::Later);
    });
    generation::trace_generated_origin(cx, index, site);
    KoinValue::Definition(index).into_value(name!(api::DEFINITION))
}

/// `single(qualifier, createdAtStart) { }`, or the compiler plugin's `single<T>()`.
fn define<'a>(cx: &mut Extractor<'a>, index: DefinitionIndex, arguments: &[Value<'a>], site: &CallSite<'a, '_>) {
    let mut body = None;
    let override_position = if cx.domain.definition(index).kind == "single" { 2 } else { 1 };
    // The forms without a reified type take the class first.
    let class = arguments.first().filter(|first| matches!(first.content, Content::ClassOf(_)));
    let class = class.and_then(|class| classes_in(cx, class).pop());
    for (position, (written, value)) in site.arguments.iter().zip(arguments).skip(class.iter().len()).enumerate() {
        let ty = cx.type_of(value);
        match written.name.map(Name::as_str) {
            // Before Koin 3.1: `single(qualifier, createdAtStart, override)` and `factory(qualifier, override)`.
            name if name == Some("override")
                || (name.is_none() && position == override_position && ty.is(name!("kotlin.Boolean"))) =>
            {
                cx.domain.definition(index).overrides = !matches!(cx.force(value).content, Content::Boolean(false))
            }
            Some("definition") => body = Some(value),
            None if ty.function_shape().is_some() || matches!(value.content, Content::Reference(_)) => {
                body = Some(value)
            }
            None if position > 0 && !ty.is(name!("kotlin.Boolean")) => body = Some(value),
            None | Some("qualifier") if !ty.is(name!("kotlin.Boolean")) => {
                let qualifier = values::qualifier_of(cx, value);
                cx.domain.definition(index).qualify(qualifier);
                cx.domain.definition(index).has_raw_qualifier = is_raw_qualifier(&written.value);
            }
            _ => cx.domain.definition(index).eager |= matches!(cx.force(value).content, Content::Boolean(true)),
        }
    }
    // A function value, unlike a lambda in place, has a result type of its own, and that is the key.
    let is_in_place = site.last_argument().is_some_and(|last| matches!(last.kind, ExprKind::Lambda(_)));
    let promised = body.filter(|_| !is_in_place).and_then(|body| Some(body.ty.signature()?.2.clone()));
    let declared = class
        .or_else(|| cx.type_argument(site, 0))
        .filter(|ty| ty.is_known() || body.is_none() || !matches!(ty, Type::Unknown(UnknownReason::Variable(_))))
        .or(promised.filter(|ty| ty.is_known() && !ty.is(name!("kotlin.Any"))));
    let Some(body) = body else {
        return injection::define_from_class(cx, index, declared.unwrap_or(Type::UNRESOLVED), site);
    };
    generation::note_qualifier_gap(cx, index, site);
    let result = run_definition(cx, index, body, declared.clone(), site);
    let is_typed_by_call = declared.is_none() && matches!(result.content, Content::Library);
    // A `factory<T?>` is a common way to offer what exists only at times, and its requesters know when.
    let is_single = cx.domain.definition(index).kind == "single";
    let is_declared_nullable = declared.as_ref().is_some_and(Type::is_nullable);
    let may_give_null = (is_single && is_declared_nullable && !matches!(result.content, Content::Object(_)))
        || ((declared.is_none() || is_declared_nullable) && contents::may_end_in_null(body, is_single));
    let has_star = declared.as_ref().is_some_and(|ty| ty.arguments().iter().any(|argument| !argument.is_known()));
    let behind_star = has_star.then(|| cx.type_of(&result));
    let ty = declared.unwrap_or_else(|| cx.type_of(&result));
    let draft = cx.domain.definition(index);
    draft.behind_star = behind_star;
    draft.may_give_null = may_give_null;
    draft.is_typed_by_call = is_typed_by_call;
    if let Content::Object(object) = &result.content {
        draft.builds = Some(Type::of(&object.class)).filter(|_| object.arguments.is_some());
    }
    draft.set_type(if result.diverges() && ty.is(name!("kotlin.Nothing")) { Type::UNRESOLVED } else { ty });
}

fn run_definition<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    body: &Value<'a>,
    declared: Option<Type<'a>>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let scope = Provider::owned_by(Owner::Definition(index)).into_scope();
    let parameters = KoinValue::Parameters(index).into_value(name!(api::PARAMETERS));
    let result = eval::call_value(cx, body, Some(scope), vec![parameters], &site.location(), &Expected::of(declared));
    if let Content::Closure(closure) = &body.content
        && let [only] = &closure.lambda.statements[..]
        && matches!(&only.kind, ExprKind::Call(call) if api::in_plugin(site.env.file().original(call.name).as_str()) == Some(Api::Create))
    {
        cx.domain.definition(index).crowded_creates.clear();
    }
    result
}

/// `navigation<Route> { }` of Navigation 3, whose lambda is a screen that runs much later.
fn define_navigation<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    arguments: &[Value<'a>],
    site: &CallSite<'a, '_>,
) {
    let route = cx.type_argument(site, 0).unwrap_or(Type::UNRESOLVED);
    let draft = cx.domain.definition(index);
    draft.qualify(Qualifier::of(route.name().map(Name::as_str)));
    draft.set_type(Type::named(name!("org.koin.compose.navigation3.EntryProviderInstaller")));
    let scope = Provider::owned_by(Owner::Definition(index)).into_scope();
    if let Some(screen) = arguments.last() {
        cx.at_time(Timing::Later, |cx| {
            eval::call_value(
                cx,
                screen,
                Some(scope),
                vec![Value::opaque(route)],
                &site.location(),
                &Expected::default(),
            )
        });
    }
}

/// `singleOf(::Class) { options }`.
fn define_by_reference<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    arguments: &[Value<'a>],
    site: &CallSite<'a, '_>,
) {
    let Some(constructor) = arguments.first() else { return };
    let made = fill_by_lookups(cx, index, constructor, site);
    let ty = cx.type_argument(site, 0).unwrap_or_else(|| cx.type_of(&made));
    let draft = cx.domain.definition(index);
    draft.builds = matches!(made.content, Content::Object(_)).then_some(made.ty);
    draft.set_type(ty);
    if let Some(options) = arguments.get(1) {
        apply_options(cx, index, options, site);
    }
}

/// Calls a function with a `get()` for every parameter, and gives its result.
fn fill_by_lookups<'a>(
    cx: &mut Extractor<'a>,
    index: DefinitionIndex,
    function: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let function = cx.force(function);
    let mut wanted: Vec<(Type, Option<FilledParameter>)> = Vec::new();
    let (mut is_whole, mut defaulted) = (true, Vec::new());
    let result = match &function.content {
        Content::Reference(reference) => match eval::referenced(cx, reference) {
            Some((callee, receiver)) => {
                wanted.extend(receiver.map(|receiver| (receiver, None)));
                wanted.extend(eval::parameters_of_callee(cx, &callee).into_iter().map(|(ty, fills)| (ty, Some(fills))));
                is_whole = !callee.symbol.has(Modifiers::BROKEN);
                defaulted.extend(callee.parameters().iter().filter(|it| it.default.is_some()).map(|it| it.name));
                let arguments = wanted
                    .iter()
                    .filter(|(_, fills)| fills.is_some())
                    .map(|(ty, _)| Value::opaque(ty.clone()))
                    .collect();
                cx.speculate(|cx| eval::result_of(cx, callee, arguments, None))
            }
            None => {
                let (result, receiver) = eval::referenced_result(cx, reference);
                is_whole = receiver.is_some();
                wanted.extend(receiver.map(|receiver| (receiver, None)));
                Value::opaque(result)
            }
        },
        Content::Closure(closure) => {
            wanted = parameters_of_lambda(cx, closure, site.name);
            let arguments = wanted.iter().map(|(ty, _)| Value::opaque(ty.clone())).collect();
            eval::call_value(cx, &function, None, arguments, &site.location(), &Expected::default())
        }
        _ => {
            let parameters = function.ty.signature().map(|(_, parameters, _)| parameters);
            is_whole = parameters.is_some();
            wanted.extend(parameters.into_iter().flatten().map(|ty| (ty.clone(), None)));
            Value::opaque(function.ty.signature().map_or(Type::UNRESOLVED, |(_, _, result)| result.clone()))
        }
    };
    for (position, (ty, parameter)) in wanted.into_iter().enumerate() {
        let ty = cx.type_argument(site, position + 1).unwrap_or(ty);
        let ignored = [
            (parameter.is_some_and(|it| defaulted.contains(&it.name)), "ignores-default"),
            (ty.is_nullable(), "ignores-nullable"),
            (ty.is(name!("kotlin.Lazy")) || ty.is(name!("kotlin.collections.List")), "ignores-wrapper"),
        ];
        let marks = ignored.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
        let request = Request::Written { marks, scope: None, passes: Vec::new(), constructing: None, container: None };
        add_generated_lookup(cx, index, request, ty, parameter, site);
    }
    if !is_whole {
        let request = Request::Unreadable("the parameters of the referenced function are declared outside the sources");
        add_generated_lookup(cx, index, request, Type::UNRESOLVED, None, site);
    }
    result
}

fn parameters_of_lambda<'a>(
    cx: &mut Extractor<'a>,
    closure: &Closure<'a>,
    owner: Name,
) -> Vec<(Type<'a>, Option<FilledParameter>)> {
    let bindings = closure.lambda.parameters.iter().flatten().flat_map(|parameter| &parameter.bindings);
    let parameters = bindings.map(|binding| {
        let ty = binding.declared_type.as_ref().map(|written| cx.resolver.resolve_type(written, &closure.env));
        let place = closure.env.file().place(binding.span);
        (ty.unwrap_or(Type::UNRESOLVED), Some(FilledParameter { name: binding.name, owner, place }))
    });
    parameters.collect()
}

/// Records a lookup that a call stands for without spelling it.
pub(super) fn add_generated_lookup<'a, 'c>(
    cx: &'c mut Extractor<'a>,
    index: DefinitionIndex,
    request: Request<'a>,
    ty: Type<'a>,
    parameter: Option<FilledParameter>,
    site: &CallSite<'a, '_>,
) -> &'c mut LookupDraft<'a> {
    let (consumer, at) = (Consumer::Definition(index), site.location().reported());
    let site = lookups::site_id(cx, &consumer, &at)
        .map(|site| Name::new(&format!("{site}/{}", parameter.map_or("", |fills| fills.name.as_str()))));
    cx.domain.lookups.push(LookupDraft {
        consumer,
        request,
        ty,
        qualifier: Qualifier::None,
        place: at.place(),
        parameter,
        site,
        used_as: None,
        fallback_of: Vec::new(),
    });
    let last = cx.domain.lookups.len() - 1;
    &mut cx.domain.lookups[last]
}

/// `new(::Class)` and the compiler plugin's `create(::Class)`, inside a definition.
pub(super) fn construct_call<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    provider: &Provider,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let is_fit = |written: &&Expr| meaning == Api::New || matches!(written.kind, ExprKind::Reference { .. });
    let function = cx.value_of(site.last_argument().filter(is_fit).filter(|_| site.arguments.len() == 1)?, site.env);
    let function = cx.force(&function);
    let reference = match &function.content {
        Content::Reference(reference) => Some(reference),
        _ => function.ty.function_shape().map(|_| None)?,
    };
    let made = cx.effect(|cx| match (provider.owner, reference) {
        (Owner::Definition(index), _) if meaning == Api::New => Some(fill_by_lookups(cx, index, &function, site)),
        (Owner::Definition(index), Some(reference)) => Some(injection::create(cx, index, reference, site)),
        _ => {
            if let Some(reference) = reference.filter(|_| meaning == Api::Create) {
                generation::note_loose_create(cx, provider, reference, site);
            }
            injection::request_parameters(cx, meaning, provider, reference.map(|it| &**it), site);
            None
        }
    });
    Some(made.flatten().unwrap_or_else(|| match reference.map(|it| (it, eval::referenced(cx, it))) {
        Some((_, Some((callee, _)))) => cx.speculate(|cx| eval::result_of(cx, callee, Vec::new(), None)),
        Some((reference, None)) => Value::opaque(eval::referenced_result(cx, reference).0),
        None => Value::opaque(function.ty.signature().map_or(Type::UNRESOLVED, |(_, _, result)| result.clone())),
    }))
}

fn apply_options<'a>(cx: &mut Extractor<'a>, index: DefinitionIndex, options: &Value<'a>, site: &CallSite<'a, '_>) {
    let receiver = KoinValue::Options(index).into_value(name!(api::OPTIONS));
    let before = cx.domain.definition(index).bound.len();
    eval::call_value(cx, options, Some(receiver), Vec::new(), &site.location(), &Expected::default());
    // Koin registers the definition again under the qualifier that it now has, and keeps the keys that it had.
    let draft = cx.domain.definition(index);
    let qualifier = draft.qualifier;
    let mut again: Vec<_> = draft.bound.iter().map(|(ty, _)| (ty.clone(), qualifier)).collect();
    draft.bound.truncate(before);
    draft.bound.append(&mut again);
    if !draft.own_qualifiers.contains(&qualifier) {
        draft.own_qualifiers.push(qualifier);
    }
}

pub(super) fn definition_option<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    if matches!(receiver.content, Content::Either(_)) {
        let arms = cx.alternatives(receiver);
        return Value::either(arms.iter().map(|arm| definition_option(cx, meaning, arm, site)).collect());
    }
    let Some(KoinValue::Definition(index) | KoinValue::Options(index)) = receiver.as_koin() else {
        cx.argument_values(site);
        return receiver.clone();
    };
    match meaning {
        Api::Bind => {
            let classes = bound_classes(cx, site);
            cx.domain.definition(*index).bind(classes);
        }
        Api::WithOptions => {
            cx.argument_values(site).iter().for_each(|options| apply_options(cx, *index, options, site))
        }
        Api::Rename => {
            let qualifier = written_qualifier(cx, site);
            cx.domain.definition(*index).qualifier = qualifier;
            cx.domain.definition(*index).has_raw_qualifier =
                site.arguments.iter().any(|text| matches!(text.value.kind, ExprKind::Text(_)));
            return KoinValue::Qualifier(qualifier).into_value(name!(api::QUALIFIER));
        }
        Api::Eager => cx.domain.definition(*index).eager = true,
        _ => cx.domain.definition(*index).overrides = true,
    }
    receiver.clone()
}

/// The classes of `bind<T>()`, `bind T::class` or `binds(…)`.
pub(super) fn bound_classes<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Vec<Type<'a>> {
    let mut classes = if site.arguments.is_empty() { Vec::from_iter(cx.type_argument(site, 0)) } else { Vec::new() };
    for argument in cx.argument_values(site) {
        classes.extend(classes_in(cx, &argument));
    }
    classes
}

/// An options block sets one of the properties that `bind`, `named` and `createdAtStart` set.
pub(super) fn note_assigned_option<'a>(cx: &mut Extractor<'a>, name: Name, value: &Value<'a>, env: &Env<'a>) {
    let Some(index) = configured_definition(env) else { return };
    match name.as_str() {
        "secondaryTypes" => {
            let classes = classes_in(cx, value);
            cx.domain.definition(index).bind(classes);
        }
        "qualifier" => cx.domain.definition(index).qualifier = values::qualifier_of(cx, value),
        "_createdAtStart" => cx.domain.definition(index).eager |= cx.truth(value, env) == Some(true),
        _ => {}
    }
}

/// The classes in a class literal or a collection of them.
pub(super) fn classes_in<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> Vec<Type<'a>> {
    let values = if eval::is_collection(cx, value) {
        eval::items_of(cx, value).into_iter().map(|item| item.value).collect()
    } else {
        vec![value.clone()]
    };
    let classes = values.iter().map(|value| match cx.force(value).content {
        Content::ClassOf(class) => class,
        _ => Type::UNRESOLVED,
    });
    classes.collect()
}

/// The qualifier of `named("x")` or `named<T>()`.
pub(super) fn written_qualifier<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Qualifier {
    match cx.argument_values(site).first() {
        Some(value) => values::qualifier_from(cx, value),
        None => Qualifier::of(cx.type_argument(site, 0).and_then(|ty| ty.name()).map(Name::as_str)),
    }
}

/// `declare(instance, qualifier, secondaryTypes)`.
pub(super) fn declare_call<'a>(cx: &mut Extractor<'a>, provider: &Provider, site: &CallSite<'a, '_>) -> Value<'a> {
    let declared = cx.type_argument(site, 0);
    // koin-test's forms have no instance before the qualifier: it is a mock, or a lambda makes it.
    let is_of_test = site.name == name!("declareMock") || site.arguments.last().is_some_and(|last| last.trailing);
    let instance = match is_of_test {
        true => {
            let maker = site.last_argument().filter(|_| site.name != name!("declareMock"));
            let made = maker.map(|maker| {
                let maker = cx.value_of(maker, site.env);
                eval::call_value(cx, &maker, None, Vec::new(), &site.location(), &Expected::of(declared.clone()))
            });
            made.or(Some(Value::UNRESOLVED))
        }
        false => site.argument(&["instance"], 0).map(|it| cx.evaluate(it, site.env, &Expected::of(declared.clone()))),
    };
    let first_option = usize::from(!is_of_test);
    let at = site.location().reported();
    let (Some(instance), Some(module)) = (instance, start::later_call(cx, provider, &at)) else { return Value::unit() };
    let scope = match (provider.scope, provider.owner) {
        (Some(scope), _) => scope,
        (None, Owner::Definition(owner)) => cx.domain.definition(owner).scope,
        (None, _) => root_scope(),
    };
    let mut draft = DefinitionDraft::new("declared", cx.domain.next_in(module), at.place(), scope);
    if let Some(qualifier) = site.argument(&["qualifier"], first_option) {
        let qualifier = cx.value_of(qualifier, site.env);
        draft.qualify(values::qualifier_of(cx, &qualifier));
    }
    if let Some(classes) = site.argument(&["secondaryTypes"], first_option + 1) {
        let classes = cx.value_of(classes, site.env);
        draft.bind(classes_in(cx, &classes));
    }
    draft.set_type(declared.unwrap_or_else(|| cx.type_of(&instance)));
    cx.domain.add_definition(draft);
    Value::unit()
}

/// The definition whose options block some code is in.
pub(super) fn configured_definition(env: &Env) -> Option<DefinitionIndex> {
    env.receivers().find_map(|receiver| match receiver.as_koin() {
        Some(KoinValue::Options(index)) => Some(*index),
        _ => None,
    })
}
