//! Whether a part of an expression runs whenever the whole does.

use kotlin::syntax::{Expr, ExprKind, Operator};

/// The functions of the standard library and of Ktor's routing that run their lambda at once, and once.
const INLINE: &[&str] =
    &["run", "with", "apply", "also", "let", "use", "runBlocking", "synchronized", "routing", "route", "authenticate"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Always,
    /// Under a condition, or in a loop.
    Sometimes,
    /// Where what it throws is caught.
    Caught,
    /// A lambda that may run at any time.
    Later,
}

/// How a direct part of an expression runs, if no statement before it returns.
pub(super) fn flow(whole: &Expr, part: &Expr) -> Flow {
    let is_first = || whole.children().first().is_some_and(|first| std::ptr::eq(*first, part));
    let is_lambda = matches!(part.kind, ExprKind::Lambda(_));
    match &whole.kind {
        ExprKind::Try { .. } => Flow::Caught,
        ExprKind::Call(call) if is_lambda && call.name.as_str() == "runCatching" => Flow::Caught,
        ExprKind::Call(call) if is_lambda && !INLINE.contains(&call.name.as_str()) => Flow::Later,
        ExprKind::Call(call) if call.is_safe && !is_first() => Flow::Sometimes,
        ExprKind::Call(_) => Flow::Always,
        _ if is_lambda => Flow::Later,
        ExprKind::Choice(_)
        | ExprKind::For { .. }
        | ExprKind::While { .. }
        | ExprKind::Binary { operator: Operator::Elvis | Operator::Test, .. }
            if !is_first() =>
        {
            Flow::Sometimes
        }
        _ => Flow::Always,
    }
}

/// Whether the statements after this one may be left out.
pub(super) fn may_return(statement: &Expr) -> bool {
    matches!(statement.kind, ExprKind::Return { .. }) || statement.children().into_iter().any(may_return)
}
