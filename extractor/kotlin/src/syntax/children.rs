//! The direct parts of an expression, for searches that do not evaluate it.

use super::{Argument, Expr, ExprKind, TextPart};

impl Expr {
    /// In the order in which they are written. The code of a local declaration is not among them.
    pub fn children(&self) -> Vec<&Expr> {
        fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
            arguments.iter().map(|argument| &argument.value)
        }
        match &self.kind {
            ExprKind::Text(parts) => {
                parts.iter().filter_map(|it| if let TextPart::Value(value) = it { Some(value) } else { None }).collect()
            }
            ExprKind::Member { receiver: only, .. }
            | ExprKind::ClassLiteral(only)
            | ExprKind::Cast { value: only, .. }
            | ExprKind::TypeTest { value: only, .. }
            | ExprKind::Unary { operand: only, .. }
            | ExprKind::Annotated { value: only, .. } => vec![only],
            ExprKind::Binary { left: first, right: second, .. }
            | ExprKind::Assign { target: first, value: second, .. }
            | ExprKind::For { sequence: first, body: second, .. }
            | ExprKind::While { condition: first, body: second } => vec![first, second],
            ExprKind::Reference { receiver: value, .. } | ExprKind::Return { value, .. } | ExprKind::Jump(value) => {
                value.as_deref().into_iter().collect()
            }
            ExprKind::Call(call) => call.receiver.iter().chain(values(&call.arguments)).collect(),
            ExprKind::Invoke { callee, arguments } => [&**callee].into_iter().chain(values(arguments)).collect(),
            ExprKind::Index { receiver, indices } => [&**receiver].into_iter().chain(indices).collect(),
            ExprKind::Lambda(lambda) => lambda.statements.iter().collect(),
            ExprKind::Array(all) | ExprKind::Block(all) => all.iter().collect(),
            ExprKind::Choice(choice) => {
                let arms =
                    choice.arms.iter().flat_map(|arm| arm.conditions.iter().chain(&arm.guard).chain([&arm.body]));
                choice.subject.iter().chain(arms).collect()
            }
            ExprKind::Try { body, catches, finally } => {
                [&**body].into_iter().chain(catches.iter().map(|it| &it.body)).chain(finally.as_deref()).collect()
            }
            ExprKind::Variable(variable) => variable.value.iter().collect(),
            ExprKind::Name(_)
            | ExprKind::This(_)
            | ExprKind::Super
            | ExprKind::Null
            | ExprKind::Boolean(_)
            | ExprKind::Literal(_)
            | ExprKind::Object(_)
            | ExprKind::Declaration(_)
            | ExprKind::Unparsed => Vec::new(),
        }
    }

    /// For each expression that `is_wanted` takes, the way from this one down to it.
    pub fn paths_to(&self, is_wanted: &impl Fn(&Expr) -> bool) -> Vec<Vec<&Expr>> {
        let (mut found, mut path, mut pending) = (Vec::new(), Vec::new(), vec![(0, self)]);
        while let Some((depth, next)) = pending.pop() {
            path.truncate(depth);
            path.push(next);
            found.extend(is_wanted(next).then(|| path.clone()));
            pending.extend(next.children().into_iter().rev().map(|child| (depth + 1, child)));
        }
        found
    }
}
