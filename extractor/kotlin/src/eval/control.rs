//! Statements: blocks, variables, choices, loops and returns.

use super::domain::{Access, Domain, Event};
use super::interpreter::{Exit, Interpreter};
use super::{collections, expressions, members, smart_casts, walk};
use crate::semantics::{
    Binding, Condition, Content, DomainValue, Env, Expected, Purpose, Symbol, Timing, Type, Value, Work, thunk,
};
use crate::syntax::{Arm, Choice, Code, Expr, ExprKind, Operator, Variable};
use crate::{Name, name, syntax};

/// Runs code that a `return` can leave. Its value is what `body` gives, or what is returned.
pub(super) fn until_return<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    label: Option<Name>,
    is_function: bool,
    expected: &Expected<'a>,
    body: impl FnOnce(&mut Interpreter<'a, D>) -> Value<'a>,
) -> Value<'a> {
    cx.exits.push(Exit { declaration: None, label, is_function, expected: expected.clone(), returned: Vec::new() });
    let last = cx.under(cx.execution, body);
    let mut results = cx.exits.pop().map(|exit| exit.returned).unwrap_or_default();
    results.push(last);
    Value::either(results)
}

/// Runs a body, an initial value or a default.
pub fn run_code<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbol: &Symbol<'a>,
    code: &'a Code,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let expression = cx.resolver.read_code(symbol, code);
    cx.entered = Some(symbol.clone());
    until_return(cx, Some(symbol.name()), true, expected, |cx| {
        if !code.is_block {
            return cx.evaluate(expression, env, expected);
        }
        let last = cx.value_of(expression, env);
        if last.diverges() { last } else { Value::unit() }
    })
}

pub(super) fn run_statement<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    expression: &'a Expr,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    match &expression.kind {
        ExprKind::Block(statements) => return run_block(cx, statements, env, expected),
        ExprKind::Choice(choice) => return run_choice(cx, choice, env, expected),
        ExprKind::Try { body, catches, finally } => {
            return run_try(cx, body, catches, finally.as_deref(), env, expected);
        }
        ExprKind::Return { label, value } => return run_return(cx, *label, value.as_deref(), env),
        ExprKind::Jump(value) => {
            value.iter().for_each(|value| drop(cx.value_of(value, env)));
            return Value::nothing();
        }
        ExprKind::Assign { target, operator, value } => assign(cx, target, *operator, value, env),
        ExprKind::For { bindings, destructures, sequence, body } => {
            let sequence = cx.value_of(sequence, env);
            collections::for_each_item(cx, &sequence, |cx, item| {
                let env = bind(cx, bindings, *destructures, item, env);
                cx.value_of(body, &env)
            });
        }
        ExprKind::While { condition, body } => {
            cx.value_of(condition, env);
            cx.conditionally(true, |cx| cx.value_of(body, env));
        }
        _ => drop(declare(cx, expression, env)),
    }
    Value::unit()
}

pub(super) fn run_block<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    statements: &'a [Expr],
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let mut env = env.clone();
    let mut last = Value::unit();
    for (position, statement) in statements.iter().enumerate() {
        let is_last = position + 1 == statements.len();
        let returns = returns_so_far(cx);
        cx.statement_start = statement.span.start;
        last = if let Some(inner) = declare(cx, statement, &env) {
            env = inner;
            Value::unit()
        } else if skips(cx, statement, &env) {
            cx.delayed(statement, &env, expected.clone())
        } else if is_last {
            cx.evaluate(statement, &env, expected)
        } else {
            cx.value_of(statement, &env)
        };
        env = smart_casts::after(cx, statement, &env);
        if last.diverges() && cx.folds(&env) {
            break;
        }
        // What follows a return under a condition is itself conditional.
        cx.execution.conditional |= returns_so_far(cx) > returns;
    }
    last
}

fn returns_so_far<'a>(cx: &Interpreter<'a, impl Domain<'a>>) -> usize {
    cx.exits.last().map_or(0, |exit| exit.returned.len())
}

fn skips<'a>(cx: &Interpreter<'a, impl Domain<'a>>, expression: &Expr, env: &Env<'a>) -> bool {
    // A builder's functions are members, so no word gives away their calls.
    let has_builder = || env.receivers().any(|receiver| receiver.as_domain().is_some_and(DomainValue::is_builder));
    !cx.execution.speculative && !cx.has_local_code && env.frame().skips(expression.span) && !has_builder()
}

/// The scope after a statement, if it declares something.
fn declare<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, statement: &'a Expr, env: &Env<'a>) -> Option<Env<'a>> {
    match &statement.kind {
        ExprKind::Variable(variable) => Some(declare_variable(cx, variable, statement, env)),
        ExprKind::Declaration(declaration) => {
            let env = env.with(Binding::Declared(declaration));
            walk::walk_local(cx, &Symbol::local(declaration, &env));
            Some(env)
        }
        ExprKind::Annotated { value, .. } => declare(cx, value, env),
        _ => None,
    }
}

fn declare_variable<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    variable: &'a Variable,
    statement: &Expr,
    env: &Env<'a>,
) -> Env<'a> {
    let written = variable.bindings.first().and_then(|binding| binding.declared_type.as_ref());
    let declared = written.filter(|_| !variable.destructures).map(|written| cx.resolver.resolve_type(written, env));
    let expected = Expected::of(if variable.delegated { declared.map(Type::lazy) } else { declared });
    let value = match &variable.value {
        None => Value::nothing(),
        Some(value) if skips(cx, statement, env) && variable.delegated => {
            thunk(Work::Delegate(cx.delayed(value, env, expected)), None)
        }
        Some(value) if skips(cx, statement, env) => cx.delayed(value, env, expected),
        Some(value) if variable.delegated => thunk(Work::Delegate(cx.evaluate(value, env, &expected)), None),
        Some(value) => cx.evaluate(value, env, &expected),
    };
    cx.has_local_code |= !cx.execution.speculative && matches!(value.content, Content::Closure(_));
    // Where statements are skipped, an assignment may go unseen.
    let value = if variable.mutable && may_skip(cx, env) { thunk(Work::Forget(value), None) } else { value };
    bind(cx, &variable.bindings, variable.destructures, value, env)
}

/// Whether this is a walk that need not follow every statement.
fn may_skip<'a>(cx: &Interpreter<'a, impl Domain<'a>>, env: &Env<'a>) -> bool {
    env.frame().purpose == Purpose::Walk && !cx.execution.speculative && env.frame().triggers.is_some()
}

pub(super) fn bind<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    bindings: &'a [syntax::Binding],
    destructures: bool,
    value: Value<'a>,
    env: &Env<'a>,
) -> Env<'a> {
    let mut inner = env.clone();
    for (position, binding) in bindings.iter().enumerate() {
        let declared = binding.declared_type.as_ref().map(|written| cx.resolver.resolve_type(written, env));
        let part = if destructures {
            component_value(cx, &value, position, binding, env, declared.as_ref())
        } else {
            value.clone()
        };
        let part = if part.as_domain().is_some() { part } else { part.typed(declared) };
        inner = inner.with_local(binding.name, part);
    }
    inner
}

fn component_value<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    whole: &Value<'a>,
    position: usize,
    binding: &syntax::Binding,
    env: &Env<'a>,
    declared: Option<&Type<'a>>,
) -> Value<'a> {
    if let Some(value) =
        D::read(cx, Access::Element { holder: whole, position: Some(position), ty: declared, span: binding.span }, env)
    {
        return value;
    }
    let ty = cx.type_of(whole);
    let constructor = ty.symbol().and_then(|class| cx.resolver.primary_constructor(class));
    let property = constructor.and_then(|constructor| constructor.declaration().parameters.get(position));
    match (&whole.content, property) {
        (Content::Pair(pair), _) => if position == 0 { &pair.0 } else { &pair.1 }.clone(),
        (_, Some(property)) => members::member_value(cx, whole.clone(), property.name, env),
        _ => whole.derived(ty.argument(position).unwrap_or(Type::UNRESOLVED)),
    }
}

fn assign<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    target: &'a Expr,
    operator: Option<Operator>,
    value: &'a Expr,
    env: &Env<'a>,
) {
    let old = cx.value_of(target, env);
    let ty = cx.type_of(&old);
    let is_append = operator == Some(Operator::Plus) && collections::is_collection(cx, &old);
    let expected = Expected::of(Some(ty.clone()));
    let value = cx.evaluate(value, env, &if is_append { expected.element() } else { expected });
    let local = match target.kind {
        ExprKind::Name(name) if let Some(local) = env.local(name) => Some(local),
        ExprKind::Member { ref receiver, .. } if !matches!(receiver.kind, ExprKind::This(_)) => None,
        ExprKind::Name(name) | ExprKind::Member { name, .. } => {
            cx.notify(Event::Assignment { name, value: &value, env });
            None
        }
        ExprKind::Index { ref receiver, .. } => {
            if let ExprKind::Name(name) = receiver.kind
                && let Some(list) = env.local(name).map(|local| local.borrow().clone())
            {
                collections::add_unknown_item(cx, &list);
            }
            None
        }
        _ => None,
    };
    let new = match operator {
        None if cx.execution.conditional || cx.execution.timing != Timing::Now => Value::either(vec![old, value]),
        None => value,
        Some(_) if is_append => collections::append(cx, &old, &value),
        Some(_) => Value::UNRESOLVED,
    };
    if let Some(local) = local {
        local.replace(new.typed(Some(ty).filter(|ty| !ty.is(name!("kotlin.Nothing")))));
    }
}

fn run_choice<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    choice: &'a Choice,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let mut env = env.clone();
    let subject = choice.subject.as_ref().map(|subject| match declare(cx, subject, &env) {
        Some(inner) => {
            env = inner;
            Value::UNRESOLVED
        }
        None => cx.value_of(subject, &env),
    });
    let (mut results, mut is_exhaustive, mut fork) = (Vec::new(), false, None);
    for (index, arm) in choice.arms.iter().enumerate() {
        let taken = arm_taken(cx, arm, subject.as_ref(), &env);
        if taken == Some(false) {
            continue;
        }
        if taken.is_none() && fork.is_none() {
            fork = Some(cx.conditions.fork(choice, &env));
        }
        let condition = fork.map(|fork| cx.conditions.arm(fork, index)).unwrap_or_default();
        let env = smart_casts::in_arm(cx, arm, choice.subject.as_ref(), &env);
        cx.statement_start = arm.body.span.start;
        let result = cx.conditionally(fork.is_some(), |cx| {
            cx.given(condition, |cx| {
                if skips(cx, &arm.body, &env) {
                    cx.delayed(&arm.body, &env, expected.clone())
                } else {
                    cx.evaluate(&arm.body, &env, expected)
                }
            })
        });
        fork.filter(|_| !result.diverges()).inspect(|&fork| cx.conditions.completes(fork, index));
        results.push((result, condition));
        if taken == Some(true) {
            is_exhaustive = true;
            break;
        }
    }
    // A `when` over an enum or a sealed class needs no `else`, unless none of its arms gives a value.
    if !is_exhaustive && (choice.subject.is_none() || results.iter().all(|(result, _)| result.diverges())) {
        fork.inspect(|&fork| cx.conditions.completes(fork, choice.arms.len()));
        results.push((Value::unit(), Condition::default()));
    }
    Value::by_condition(results)
}

fn arm_taken<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    arm: &'a Arm,
    subject: Option<&Value<'a>>,
    env: &Env<'a>,
) -> Option<bool> {
    let mut taken = Some(arm.conditions.is_empty());
    for condition in &arm.conditions {
        if skips(cx, condition, env) {
            taken = None;
            continue;
        }
        let value = cx.value_of(condition, env);
        let holds = match subject {
            Some(subject) => expressions::equal(cx, subject, &value, env),
            None => cx.truth(&value, env),
        };
        taken = if taken == Some(true) || holds == Some(false) { taken } else { holds };
    }
    match &arm.guard {
        Some(guard) => {
            cx.value_of(guard, env);
            taken.filter(|taken| !taken)
        }
        None => taken,
    }
}

fn run_try<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    body: &'a Expr,
    catches: &'a [syntax::Catch],
    finally: Option<&'a Expr>,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let mut recovering = catches.iter().filter(|catch| !always_throws(&catch.body, env));
    let guarded = recovering.any(|catch| (D::FRAMEWORK.is_guard)(&catch.binding, body, env.file()));
    let mut results = vec![cx.guarded(guarded, |cx| cx.evaluate(body, env, expected))];
    for catch in catches {
        let env = bind(cx, std::slice::from_ref(&catch.binding), false, Value::UNRESOLVED, env);
        results.push(cx.conditionally(true, |cx| cx.evaluate(&catch.body, &env, expected)));
    }
    finally.iter().for_each(|finally| drop(cx.value_of(finally, env)));
    Value::either(results)
}

fn always_throws(block: &Expr, env: &Env) -> bool {
    let ExprKind::Block(statements) = &block.kind else { return false };
    statements.last().is_some_and(Expr::throws)
        && !env.file().source.words(block.span).any(|word| matches!(word, "return" | "break" | "continue"))
}

fn run_return<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    label: Option<Name>,
    value: Option<&'a Expr>,
    env: &Env<'a>,
) -> Value<'a> {
    let target = cx.exits.iter().rposition(|exit| exit.is_function || (label.is_some() && exit.label == label));
    let expected = target.map(|target| cx.exits[target].expected.clone()).unwrap_or_default();
    let value = value.map_or_else(Value::unit, |value| cx.evaluate(value, env, &expected));
    if let Some(target) = target {
        cx.exits[target].returned.push(value);
    }
    Value::nothing()
}
