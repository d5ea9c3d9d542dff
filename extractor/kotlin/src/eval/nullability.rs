//! Where a value of a nullable type is known not to be null.

use super::domain::Domain;
use super::interpreter::Interpreter;
use crate::Name;
use crate::semantics::{Env, Value};
use crate::syntax::{Expr, ExprKind, Operator};

impl<'a, D: Domain<'a>> Interpreter<'a, D> {
    /// The value after `!!`.
    pub fn non_null(&mut self, value: Value<'a>) -> Value<'a> {
        let ty = self.type_of(&value);
        value.typed(ty.is_nullable().then(|| ty.non_null()))
    }
}

/// Whether earlier code of the declaration tests a variable or a property for null, so that Kotlin may smart cast it.
/// This errs towards yes: it does not ask which way the test went.
pub fn is_null_checked(expression: &Expr, env: &Env) -> bool {
    let (Some(name), at) = (variable_name(expression), expression.span.start) else { return false };
    let source = &env.file().source;
    let is_it = |other: &Expr| variable_name(other) == Some(name) && other.span.end <= at;
    let is_check = |other: &Expr| match &other.kind {
        ExprKind::Binary { operator: Operator::Equal | Operator::NotEqual, left, right } => is_it(left) || is_it(right),
        ExprKind::Binary { operator: Operator::Elvis, left, right } => is_it(left) && right.leaves(),
        ExprKind::TypeTest { value, .. } => is_it(value),
        ExprKind::Choice(choice) => choice.subject.as_ref().is_some_and(is_it),
        ExprKind::Call(call) => match call.name.as_str() {
            "requireNotNull" | "checkNotNull" => call.arguments.first().is_some_and(|first| is_it(&first.value)),
            "isNullOrEmpty" | "isNullOrBlank" => call.receiver.as_ref().is_some_and(is_it),
            _ => call.is_safe && at < other.span.end && call.receiver.as_ref().is_some_and(is_it),
        },
        _ => is_it(other) && source.is_asserted(other.span),
    };
    env.frame().symbol.declaration().codes().any(|code| !source.parse(code).paths_to(&is_check).is_empty())
}

fn variable_name(expression: &Expr) -> Option<Name> {
    match expression.kind {
        ExprKind::Name(name) | ExprKind::Member { name, .. } => Some(name),
        _ => None,
    }
}
