//! Lambdas: making them, calling them, and looking inside those with no known caller.

use std::cell::Cell;
use std::rc::Rc;

use super::arguments::CallSite;
use super::collections::is_named_for_adding;
use super::domain::{Domain, Escape};
use super::interpreter::{Interpreter, MAX_RECURSION};
use super::{calls, collections, control, inlining, members, overloads};
use crate::semantics::{
    Binding, Closure, Content, Env, Execution, Expected, FunctionShape, Location, Reference, Symbol, Timing, Type,
    UnknownReason, Value,
};
use crate::syntax::{DeclarationKind, Lambda, Modifiers, Span};
use crate::{Name, name};

pub(super) fn make_closure<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    lambda: &'a Lambda,
    span: Span,
    env: &Env<'a>,
    expected: &Expected<'a>,
    label: Option<Name>,
) -> Value<'a> {
    let declared = expected.ty.as_ref().and_then(|ty| function_type(cx, ty));
    let ty = expected.known().cloned().unwrap_or_else(|| {
        let arity = lambda.parameters.as_ref().map_or(0, Vec::len);
        Type::function(vec![Type::UNRESOLVED; arity + 1], FunctionShape { has_receiver: false, suspend: false })
    });
    let (env, label, execution) = (env.clone(), lambda.label.or(label), cx.execution);
    let (called, running, maker) = (Cell::new(false), Cell::new(0), cx.walked.clone());
    let closure = Rc::new(Closure { lambda, span, env, label, declared, execution, called, running, maker });
    // A lambda that leads to its own making would be walked without end.
    let makers = std::iter::successors(cx.walked.as_ref(), |maker| maker.maker.as_ref());
    if !execution.speculative && makers.filter(|maker| std::ptr::eq(maker.lambda, lambda)).count() < MAX_RECURSION {
        cx.uncalled.push(closure.clone());
    }
    Value { ty, content: Content::Closure(closure) }
}

/// A function type, the one that a `fun interface` stands for, or the reason why a library's is not known.
fn function_type<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, ty: &Type<'a>) -> Option<Type<'a>> {
    if ty.function_shape().is_some() || matches!(ty, Type::Unknown(UnknownReason::Library(_))) {
        return Some(ty.clone());
    }
    let compiled = cx.resolver.with_stub(ty).filter(|it| it.symbol().is_some_and(|class| class.has(Modifiers::FUN)));
    let ty = compiled.as_ref().unwrap_or(ty);
    let interface = ty.symbol().filter(|class| class.kind() == DeclarationKind::Interface)?;
    let is_abstract =
        |member: &Symbol| member.kind() == DeclarationKind::Function && member.declaration().body.is_none();
    let method = interface.members().find(is_abstract)?;
    let declaration = method.declaration();
    let parameters = declaration.parameters.iter().map(|parameter| parameter.declared_type.as_ref());
    let mut parts: Vec<_> = (declaration.receiver.as_deref().into_iter().map(Some).chain(parameters))
        .map(|written| cx.resolver.header_type(&method, written).unwrap_or(Type::UNRESOLVED))
        .collect();
    parts
        .push(cx.resolver.header_type(&method, declaration.declared_type.as_ref()).unwrap_or_else(|| Value::unit().ty));
    let shape = FunctionShape { has_receiver: declaration.receiver.is_some(), suspend: false };
    Some(Type::function(parts, shape).substitute(&ty.bindings()))
}

fn call_closure<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    closure: &Closure<'a>,
    receiver: Option<Value<'a>>,
    arguments: Vec<Value<'a>>,
    expected: &Expected<'a>,
) -> Value<'a> {
    closure.called.set(closure.called.get() || !cx.execution.speculative);
    let mut env = closure.env.clone();
    if let Some(receiver) = receiver {
        env = env.with(Binding::Receiver(closure.label, receiver));
    }
    let mut arguments = arguments.into_iter();
    match &closure.lambda.parameters {
        Some(parameters) => {
            for parameter in parameters {
                let value = arguments.next().unwrap_or_else(|| Value::from_library(Type::from_library()));
                env = control::bind(cx, &parameter.bindings, parameter.destructures, value, &env);
            }
        }
        None => env = arguments.next().into_iter().fold(env, |env, value| env.with_local(name!("it"), value)),
    }
    let declared = closure.declared.as_ref().map(|ty| ty.signature().map_or(ty, |(_, _, result)| result));
    let expected = match declared {
        Some(result) if result.is(name!("kotlin.Unit")) => Expected::default(),
        Some(result) => expected.or(result),
        None => expected.clone(),
    };
    if !cx.spend() {
        return Value::UNRESOLVED;
    }
    closure.running.update(|calls| calls + 1);
    let result = control::until_return(cx, closure.label, false, &expected, |cx| {
        control::run_block(cx, &closure.lambda.statements, &env, &expected)
    });
    closure.running.update(|calls| calls - 1);
    result
}

/// Calls a function value. One that cannot be followed is reported as an escape of its inputs.
pub fn call_value<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    function: &Value<'a>,
    receiver: Option<Value<'a>>,
    arguments: Vec<Value<'a>>,
    at: &Location<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let alternatives = cx.alternatives(function);
    let several = alternatives.len() > 1;
    let results = alternatives.into_iter().map(|target| {
        let (receiver, arguments) = (receiver.clone(), arguments.clone());
        cx.conditionally(several, |cx| match &target.content {
            Content::Null => target.clone(),
            Content::Closure(closure) if closure.running.get() >= MAX_RECURSION => {
                inlining::cut_recursion(cx, receiver.iter().chain(&arguments), Some(at))
            }
            Content::Closure(closure) => call_closure(cx, closure, receiver, arguments, expected),
            Content::Reference(reference) => call_reference(cx, &target, reference, receiver, arguments, at),
            _ => D::invoke(cx, &target, receiver.as_ref().or(arguments.first()), at).unwrap_or_else(|| {
                cx.escape(receiver.iter().chain(&arguments), Some(at), Escape::ToFunction(&target));
                let ty = cx.type_of(&target);
                target.derived(ty.signature().map_or(Type::UNRESOLVED, |(_, _, result)| result.clone()))
            }),
        })
    });
    Value::either(results.collect())
}

fn call_reference<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    function: &Value<'a>,
    reference: &Reference<'a>,
    receiver: Option<Value<'a>>,
    arguments: Vec<Value<'a>>,
    at: &Location<'a>,
) -> Value<'a> {
    let mut values: Vec<_> = receiver.into_iter().chain(arguments).collect();
    if let Some(list) = reference.receiver.as_ref().filter(|_| is_named_for_adding(reference.name.as_str())) {
        collections::add_unknown_item(cx, list);
    }
    match calls::referenced(cx, reference) {
        Some((mut callee, unbound)) => {
            if unbound.is_some() && !values.is_empty() {
                let slot = if callee.receivers.extension.is_some() {
                    &mut callee.receivers.extension
                } else {
                    &mut callee.receivers.dispatch
                };
                *slot = Some(values.remove(0));
            }
            inlining::result_of(cx, callee, values, Some(at.clone()))
        }
        None => match (calls::referenced_result(cx, reference), values.into_iter().next()) {
            ((_, Some(_)), Some(object)) => members::member_value(cx, object, reference.name, &at.env),
            ((ty, _), Some(given)) => D::invoke(cx, function, Some(&given), at).unwrap_or(Value::opaque(ty)),
            ((ty, _), None) => Value::opaque(ty),
        },
    }
}

/// `function(arguments)`, where the function is a value.
pub(super) fn invoke<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    function: &Value<'a>,
    mut receiver: Option<Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let operators = overloads::member_callees(cx, function, name!("invoke"));
    if let Some(choice) = overloads::choose(cx, operators, site) {
        return inlining::apply(cx, choice, site);
    }
    let ty = cx.type_of(function);
    let (wanted_receiver, parameters) =
        ty.signature().map_or((None, &[][..]), |(receiver, parameters, _)| (receiver, parameters));
    let passes_receiver = wanted_receiver.is_some() && receiver.is_none() && site.arguments.len() > parameters.len();
    let types = wanted_receiver.filter(|_| passes_receiver).into_iter().chain(parameters).cloned().map(Some);
    let mut arguments: Vec<_> = (site.arguments.iter().zip(types.chain(std::iter::repeat(None))))
        .map(|(argument, ty)| cx.argument_value(site, &argument.value, &Expected::of(ty)))
        .collect();
    if passes_receiver {
        receiver = Some(arguments.remove(0));
    } else if receiver.is_none() && (wanted_receiver.is_some() || (D::FRAMEWORK.is_callable)(&function.ty)) {
        let mut implicit = site.env.receivers();
        receiver =
            implicit.find(|found| wanted_receiver.is_none_or(|wanted| found.ty.name() == wanted.name())).cloned();
        receiver = receiver.or_else(|| wanted_receiver.cloned().map(Value::opaque));
    }
    let result = call_value(cx, function, receiver, arguments, &site.location(), site.expected);
    // The result has the type that the function is declared with, whatever the lambda makes.
    let is_declared = !matches!(&function.content, Content::Closure(closure) if closure.declared.is_none());
    let declared =
        ty.signature().map(|(_, _, result)| result.clone()).filter(|result| is_declared && result.is_known());
    if result.as_domain().is_some() { result } else { result.typed(declared) }
}

/// Evaluates the lambdas made since `since` that nothing has called, for their effects.
pub fn walk_uncalled<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, since: usize, timing: Timing) -> Vec<Value<'a>> {
    let mut results = Vec::new();
    while cx.uncalled.len() > since {
        for closure in cx.uncalled.split_off(since) {
            // The domain runs the block that fills such an object when the object is used.
            let receiver = closure.declared.as_ref().and_then(|ty| ty.signature()?.0);
            let is_skipped = !cx.has_local_code && closure.env.frame().skips(closure.span);
            let is_left = receiver.is_some_and(D::FRAMEWORK.is_collected);
            if is_left {
                cx.note_evaluated(closure.span, &closure.env);
            }
            if closure.called.get() || is_skipped || is_left {
                continue;
            }
            let execution = Execution {
                timing: closure.execution.timing.max(timing),
                guarded: closure.execution.guarded && timing != Timing::Later,
                conditional: true,
                condition: closure.execution.condition,
                speculative: false,
            };
            let (receiver, arguments) = unbound_inputs::<D>(&closure);
            let outer = cx.walked.replace(closure.clone());
            results
                .push(cx.under(execution, |cx| call_closure(cx, &closure, receiver, arguments, &Expected::default())));
            cx.walked = outer;
        }
    }
    results
}

/// The type of a lambda or a reference that settles a type parameter of the function type that it is given as.
pub(super) fn lambda_type<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    value: &Value<'a>,
    given_as: &Type<'a>,
) -> Option<Type<'a>> {
    if let (Content::Reference(reference), Some(shape)) = (&value.content, given_as.function_shape()) {
        let (callee, receiver) = calls::referenced(cx, reference)?;
        let parameters = overloads::parameters_of_callee(cx, &callee).into_iter().map(|(ty, _)| ty);
        let mut parts: Vec<_> = receiver.into_iter().chain(parameters).collect();
        let result = cx.speculate(|cx| inlining::result_of(cx, callee, Vec::new(), None));
        parts.push(cx.type_of(&result));
        return (parts.len() == given_as.arguments().len()).then(|| Type::function(parts, shape));
    }
    let (Content::Closure(closure), Some((_, _, Type::Unknown(UnknownReason::Variable(_))))) =
        (&value.content, given_as.signature())
    else {
        return None;
    };
    let mut parts = given_as.arguments().to_vec();
    *parts.last_mut()? = result_type_of(cx, closure);
    Some(given_as.clone().with_arguments(parts))
}

pub(super) fn result_type_of<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, closure: &Closure<'a>) -> Type<'a> {
    // Nested lambdas would otherwise be evaluated once for each way to get to them. Kotlin gives a lambda one
    // type whatever its locals hold, so only the frame's type arguments can change it.
    let key = (closure.span, std::ptr::from_ref(closure.env.frame()) as usize);
    if let Some((_, known)) = cx.lambda_results.get(&key) {
        return known.clone();
    }
    let (receiver, arguments) = unbound_inputs::<D>(closure);
    let result = cx.speculate(|cx| call_closure(cx, closure, receiver, arguments, &Expected::default()));
    let ty = cx.type_of(&result);
    cx.lambda_results.insert(key, (closure.env.clone(), ty.clone()));
    ty
}

fn unbound_inputs<'a, D: Domain<'a>>(closure: &Closure<'a>) -> (Option<Value<'a>>, Vec<Value<'a>>) {
    match closure.declared.as_ref().and_then(Type::signature) {
        Some((receiver, parameters, _)) => (
            receiver.map(|ty| D::unbound(ty.clone(), None)),
            parameters.iter().map(|ty| D::unbound(ty.clone(), None)).collect(),
        ),
        // A library's lambda may have a receiver and an `it`, of which nothing is known.
        None => (closure.declared.clone().map(Value::from_library), vec![Value::from_library(Type::from_library())]),
    }
}
