//! The narrower type that a variable has where `is` has tested it.

use super::domain::Domain;
use super::interpreter::Interpreter;
use super::names;
use crate::semantics::Env;
use crate::syntax::{Arm, Expr, ExprKind, TypeRef};

/// The scope of an arm of `if` or `when`.
pub(super) fn in_arm<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    arm: &'a Arm,
    subject: Option<&'a Expr>,
    env: &Env<'a>,
) -> Env<'a> {
    match &arm.conditions[..] {
        [Expr { kind: ExprKind::TypeTest { value, target, negated: false }, .. }] => {
            cast(cx, subject.unwrap_or(value), target, env)
        }
        _ => env.clone(),
    }
}

/// The scope after `check(x is T)`, or after an `if (x !is T)` that leaves.
pub(super) fn after<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, statement: &'a Expr, env: &Env<'a>) -> Env<'a> {
    let test = match &statement.kind {
        ExprKind::Call(call) if matches!(call.name.as_str(), "check" | "require") => {
            call.arguments.first().map(|argument| (&argument.value, false))
        }
        ExprKind::Choice(choice) => match &choice.arms[..] {
            [arm] if choice.subject.is_none() && arm.body.leaves() => arm.conditions.first().map(|test| (test, true)),
            _ => None,
        },
        _ => None,
    };
    match test.map(|(test, is_negated)| (&test.kind, is_negated)) {
        Some((ExprKind::TypeTest { value, target, negated }, is_negated)) if *negated == is_negated => {
            cast(cx, value, target, env)
        }
        _ => env.clone(),
    }
}

fn cast<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, tested: &'a Expr, target: &TypeRef, env: &Env<'a>) -> Env<'a> {
    let name = match &tested.kind {
        ExprKind::Name(name) => *name,
        ExprKind::Variable(subject) if let [only] = &subject.bindings[..] => only.name,
        _ => return env.clone(),
    };
    let target = cx.resolver.resolve_type(target, env);
    let value = cx.speculate(|cx| names::name_value(cx, name, env));
    env.with_local(name, value.typed(Some(target)))
}
