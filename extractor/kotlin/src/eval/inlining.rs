//! Calling the repository's functions: at once where they act on the domain's objects, and otherwise only if the result is needed.

use super::arguments::CallSite;
use super::collections::makes_mutable;
use super::domain::{Domain, Escape};
use super::interpreter::{Interpreter, MAX_RECURSION};
use super::objects::with_context;
use super::overloads::Overload;
use super::{closures, collections, control, objects, properties};
use crate::semantics::{
    Callee, Content, Env, Expected, FilledParameter, Frame, Invocation, Item, Location, Purpose, Receivers, Symbol,
    Timing, Type, UnknownReason, Value, Work, thunk, written_name,
};
use crate::syntax::{ExprKind, Modifiers, TypeParameter};
use crate::{Name, name};

pub(super) fn apply<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    choice: Overload<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let Overload { mut callee, filled, ambiguous } = choice;
    bind_type_arguments(cx, &mut callee, site);
    let mut arguments = vec![None; callee.parameters().len()];
    let (waiting, settled) = (cx.uncalled.len(), callee.receivers.bindings.clone());
    for (position, (argument, &index)) in site.arguments.iter().zip(&filled).enumerate() {
        let parameter = &callee.parameters()[index];
        let pattern =
            cx.resolver.header_type(&callee.symbol, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED);
        let ty = if ambiguous.contains(&position) {
            Type::UNRESOLVED
        } else {
            let ty = pattern.substitute(&callee.receivers.bindings);
            upper_bound(cx, &callee, &ty, &filled[position + 1..]).unwrap_or(ty)
        };
        let place = callee.symbol.file().place(parameter.name_span);
        let fills = FilledParameter { name: parameter.name, owner: callee.display_name(), place };
        let value = cx.argument_value(site, &argument.value, &Expected { ty: Some(ty), parameter: Some(fills) });
        if pattern.has_variable() {
            let actual =
                closures::lambda_type(cx, &value, &pattern.substitute(&settled)).unwrap_or_else(|| cx.type_of(&value));
            cx.resolver.widen(&pattern, &actual, &mut callee.receivers.bindings, settled.len());
        }
        arguments[index] = Some(match parameter.vararg {
            true => {
                with_vararg(cx, arguments[index].take(), value, argument.spread || argument.name.is_some(), &pattern)
            }
            false => value,
        });
    }
    arguments.extend(objects::contexts_for(cx, &callee.symbol, site.env));
    let is_direct = site.receiver.is_some_and(|receiver| matches!(receiver.kind, ExprKind::Super));
    // A constructor keeps its lambdas, and a function may call them whenever it likes.
    let timing = match callee.constructs {
        Some(_) => Timing::Later,
        None if callee.symbol.has(Modifiers::INLINE) => Timing::Now,
        None => Timing::Unknown,
    };
    let from = Some(site.location());
    let result = start_call(cx, Invocation { callee, arguments, from, expected: site.expected.clone(), is_direct });
    closures::walk_uncalled(cx, waiting, timing);
    result
}

/// Kotlin takes a type parameter to be its bound, unless one of the `later` parameters can still tell more.
fn upper_bound<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callee: &Callee<'a>,
    ty: &Type<'a>,
    later: &[usize],
) -> Option<Type<'a>> {
    let Type::Unknown(UnknownReason::Variable(variable)) = ty else { return None };
    let generic = callee.named();
    let parameter = generic.declaration().type_parameters.iter().find(|parameter| parameter.name == *variable)?;
    let mut written = later.iter().filter_map(|&index| callee.parameters()[index].declared_type.as_ref());
    let is_told_later = written.any(|written| generic.file().mentions(written.span, variable.as_str()));
    // The result's expected type may tell more too, so only the repository's own bounds are trusted, and as a guess.
    let bound = cx.resolver.header_type(generic, parameter.bound.as_ref().filter(|_| !is_told_later))?;
    bound.symbol().is_some().then(|| bound.guessed())
}

fn bind_type_arguments<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callee: &mut Callee<'a>,
    site: &CallSite<'a, '_>,
) {
    let generic = callee.constructs.as_ref().and_then(Type::symbol).unwrap_or(&callee.symbol).clone();
    let parameters = &generic.declaration().type_parameters;
    if parameters.is_empty() {
        return;
    }
    let mut bindings: Vec<_> = (parameters.iter().enumerate())
        .filter_map(|(index, parameter)| Some((parameter.name, cx.type_argument(site, index)?)))
        .collect();
    bindings.append(&mut callee.receivers.bindings);
    let result = match &callee.constructs {
        Some(class) if class.arguments().is_empty() => Some(own_type(&generic)),
        Some(class) => {
            bindings.extend(class.bindings());
            None
        }
        None => cx.resolver.header_type(&generic, generic.declaration().declared_type.as_ref()).or_else(|| {
            let is_open = |it: &TypeParameter| it.reified && bindings.iter().all(|(name, _)| *name != it.name);
            let is_wanted = site.expected.known().is_some() && parameters.iter().any(is_open);
            is_wanted.then(|| generic_result(cx, callee, site))
        }),
    };
    // Arguments say more than the expected type does, so it only settles what none of them mentions.
    if let Some((result, wanted)) = result.zip(site.expected.known()) {
        let result = wanted.name().and_then(|name| cx.resolver.upcast(&result, name)).unwrap_or(result);
        cx.resolver.infer(&result, wanted, &mut bindings);
    }
    callee.receivers.bindings = bindings;
}

/// The result type that a function's body gives, in terms of its type parameters.
fn generic_result<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callee: &Callee<'a>,
    site: &CallSite<'a, '_>,
) -> Type<'a> {
    let result = cx.speculate(|cx| result_of(cx, callee.clone(), Vec::new(), Some(site.location())));
    cx.type_of(&result)
}

pub(super) fn with_vararg<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    so_far: Option<Value<'a>>,
    value: Value<'a>,
    spread: bool,
    element: &Type<'a>,
) -> Value<'a> {
    let list = so_far.unwrap_or_else(|| Value::list(Type::generic(name!("kotlin.Array"), element.clone()), Vec::new()));
    let items = if spread { collections::items_of(cx, &value) } else { vec![Item::certain(value)] };
    if let Content::List(all) = &list.content {
        all.borrow_mut().extend(items);
    }
    list
}

/// The result of a call whose arguments are values already.
pub fn result_of<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callee: Callee<'a>,
    values: Vec<Value<'a>>,
    from: Option<Location<'a>>,
) -> Value<'a> {
    let mut arguments: Vec<_> = values.into_iter().map(Some).collect();
    arguments.resize(callee.parameters().len(), None);
    start_call(cx, Invocation { callee, arguments, from, expected: Expected::default(), is_direct: false })
}

fn start_call<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, invocation: Invocation<'a>) -> Value<'a> {
    let Callee { symbol, receivers, constructs } = &invocation.callee;
    if let Some(class) = constructs.as_ref().filter(|class| class.symbol().is_none()) {
        return Value::from_library(class.clone());
    }
    if let Some(class) = constructs.as_ref().and_then(Type::symbol) {
        cx.escape(invocation.inputs(), invocation.from.as_ref(), Escape::ToConstructor);
        let is_primary = symbol.has(Modifiers::PRIMARY) || symbol.is_class();
        let arguments =
            if is_primary { invocation.arguments.clone() } else { vec![Some(Value::UNRESOLVED); MAX_PARAMETERS] };
        return Value::object(class, Some(arguments)).typed(Some(own_type(class).substitute(&receivers.bindings)));
    }
    let declaration = symbol.declaration();
    let declared = match cx.resolver.header_type(symbol, declaration.declared_type.as_ref()) {
        Some(declared) => Some(declared.substitute(&receivers.bindings)),
        None => declaration.body.as_ref().is_none_or(|body| body.is_block).then(|| Value::unit().ty),
    };
    // A type argument that was not inferred may still show in what the body returns.
    let declared = declared.filter(|ty| !matches!(ty, Type::Unknown(UnknownReason::Variable(_))));
    if fills_list(cx, &invocation) || (!cx.execution.speculative && has_effects(cx, &invocation)) {
        let result = run_call(cx, invocation);
        return if result.as_domain().is_some() { result } else { result.typed(declared) };
    }
    thunk(Work::Call(invocation), declared)
}

/// Whether the function is given a list of the domain's objects that it may add to.
fn fills_list<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, invocation: &Invocation<'a>) -> bool {
    let function = &invocation.callee.symbol;
    let mut lists = function.declaration().input_types().filter(|written| makes_mutable(written_name(written)));
    invocation.inputs().any(|input| matches!(input.content, Content::List(_)))
        && lists.any(|written| {
            cx.resolver
                .header_type(function, Some(written))
                .is_some_and(|list| list.contains(D::FRAMEWORK.is_collected))
        })
}

fn has_effects<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, invocation: &Invocation<'a>) -> bool {
    let symbol = &invocation.callee.symbol;
    symbol.captured().is_some()
        || cx.chain.contains_key(&symbol.key())
        || (symbol.is_open() && cx.chain_overrides.contains(&symbol.name()))
        || invocation.inputs().any(D::is_acted_on)
        || D::is_helper(symbol)
        || D::is_wrapper(cx, symbol, invocation)
}

pub(super) fn run_call<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, invocation: Invocation<'a>) -> Value<'a> {
    let Callee { symbol, receivers, .. } = &invocation.callee;
    if invocation.is_direct {
        return run_function(cx, symbol, receivers, &invocation);
    }
    properties::for_each_receiver(cx, symbol, receivers.clone(), |cx, target, receivers| {
        run_function(cx, target, receivers, &invocation)
    })
}

fn run_function<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    function: &Symbol<'a>,
    receivers: &Receivers<'a>,
    invocation: &Invocation<'a>,
) -> Value<'a> {
    let Some(body) = &function.declaration().body else {
        cx.escape(invocation.inputs(), invocation.from.as_ref(), Escape::ToUnknownCode);
        return Value::UNRESOLVED;
    };
    // A delayed call runs after its caller has returned, so recursion shows only in the calls that led here.
    let callers = std::iter::successors(invocation.from.as_ref(), |from| from.env.frame().called_from.as_ref());
    if callers.filter(|from| from.env.frame().symbol.key() == function.key()).count() >= MAX_RECURSION {
        return cut_recursion(cx, invocation.inputs(), invocation.from.as_ref());
    }
    if !cx.execution.speculative {
        cx.called_locals.insert(function.key());
        cx.chain.entry(function.key()).and_modify(|is_run| *is_run = true);
    }
    let frame = frame_for(cx, function, invocation);
    let mut is_entered = false;
    let result = cx.deeper(Some(function.key()), |cx| {
        is_entered = true;
        let env = objects::body_env(cx, function, frame, receivers);
        let env = with_arguments(cx, function, &invocation.callee.symbol, &invocation.arguments, env);
        let declared =
            function.declaration().declared_type.as_ref().map(|written| cx.resolver.resolve_type(written, &env));
        let expected = declared.map_or_else(
            || invocation.expected.clone(),
            |declared| Expected {
                ty: Some(declared).filter(Type::is_known).or(invocation.expected.ty.clone()),
                ..invocation.expected
            },
        );
        let result = control::run_code(cx, function, body, &env, &expected);
        objects::seen_from_outside(cx, function, result)
    });
    if is_entered { result } else { cut_recursion(cx, invocation.inputs(), invocation.from.as_ref()) }
}

/// The result of a call that is not followed again.
pub(super) fn cut_recursion<'a, 'v>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    inputs: impl Iterator<Item = &'v Value<'a>>,
    from: Option<&Location<'a>>,
) -> Value<'a>
where
    'a: 'v,
{
    cx.escape(inputs, from, Escape::ToRecursion);
    Value::UNDECLARED
}

fn frame_for<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    function: &Symbol<'a>,
    invocation: &Invocation<'a>,
) -> Frame<'a> {
    let mut frame = Frame { purpose: Purpose::Run, called_from: invocation.from.clone(), ..Frame::inert(function) };
    let is_wrapper = D::is_wrapper(cx, function, invocation);
    if let Some(from) = invocation.from.as_ref().filter(|_| is_wrapper || D::is_helper(function)) {
        frame.caller = from.env.frame().caller.clone();
        frame.acts_for_caller = true;
        frame.stand_in = is_wrapper.then(|| from.reported());
    }
    frame
}

/// Binds a function's parameters. `declared` is the overridden function that the call named.
pub(super) fn with_arguments<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    function: &Symbol<'a>,
    declared: &Symbol<'a>,
    arguments: &[Option<Value<'a>>],
    mut env: Env<'a>,
) -> Env<'a> {
    for (index, parameter) in function.declaration().parameters.iter().enumerate() {
        let ty = cx.resolver.parameter_type(parameter, &env);
        let value = match (arguments.get(index).cloned().flatten(), &parameter.default) {
            (Some(value), _) if parameter.vararg || value.as_domain().is_some() => value,
            (Some(value), _) => value.typed(Some(ty).filter(Type::is_known)),
            (None, Some(default)) if D::is_helper(function) => {
                control::run_code(cx, function, default, &env, &Expected::of(Some(ty.clone()))).typed(Some(ty))
            }
            (None, Some(default)) => cx.delayed_code(function, default, &env, &ty).typed(Some(ty)),
            (None, None) if parameter.vararg => Value::list(Type::generic(name!("kotlin.Array"), ty), Vec::new()),
            (None, None) => inherited_default(cx, function, declared, index, &ty).typed(Some(ty)),
        };
        env = env.with_local(parameter.name, value);
    }
    let contexts = arguments.iter().skip(function.declaration().parameters.len());
    for (parameter, given) in function.declaration().context_parameters.iter().zip(contexts) {
        env = given.iter().fold(env, |env, given| with_context(&env, parameter, given.clone()));
    }
    env
}

fn inherited_default<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    function: &Symbol<'a>,
    declared: &Symbol<'a>,
    index: usize,
    ty: &Type<'a>,
) -> Value<'a> {
    let source =
        if function.has(Modifiers::ACTUAL) { cx.resolver.counterpart(function) } else { Some(declared.clone()) };
    let default = source.as_ref().and_then(|source| source.declaration().parameters.get(index)?.default.as_ref());
    let Some((source, default)) = source.zip(default) else { return Value::UNRESOLVED };
    let env = objects::body_env(cx, &source, Frame::inert(&source), &Receivers::default());
    cx.delayed_code(&source, default, &env, ty)
}

/// Stands for the parameters of a primary constructor that a secondary one fills in its own way.
const MAX_PARAMETERS: usize = 64;

/// A class with its own type parameters as arguments.
fn own_type<'a>(class: &Symbol<'a>) -> Type<'a> {
    let variable = |name: Name| Type::Unknown(UnknownReason::Variable(name));
    Type::of(class)
        .with_arguments(class.declaration().type_parameters.iter().map(|parameter| variable(parameter.name)).collect())
}
