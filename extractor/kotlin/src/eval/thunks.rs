//! Values that are computed only when needed, so that most code is never parsed.

use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{collections, control, inlining, properties};
use crate::semantics::{Condition, Content, Env, Expected, State, Symbol, Type, UnknownReason, Value, Work, thunk};
use crate::syntax::{Code, Expr};

impl<'a, D: Domain<'a>> Interpreter<'a, D> {
    pub fn delayed(&mut self, expression: &'a Expr, env: &Env<'a>, expected: Expected<'a>) -> Value<'a> {
        thunk(Work::Expression(expression, env.clone(), expected), None)
    }

    pub(super) fn delayed_code(
        &mut self,
        symbol: &Symbol<'a>,
        code: &'a Code,
        env: &Env<'a>,
        ty: &Type<'a>,
    ) -> Value<'a> {
        thunk(Work::Code(symbol.clone(), code, env.clone(), Expected::of(Some(ty.clone()))), None)
    }

    /// The value with its content computed.
    pub fn force(&mut self, value: &Value<'a>) -> Value<'a> {
        let Content::Thunk(thunk) = &value.content else { return value.clone() };
        let result = match thunk.0.replace(State::Running) {
            State::Done(result) => result,
            State::Running => return Value::opaque(settled(&value.ty).unwrap_or(Type::UNRESOLVED)),
            State::Waiting(work) => self.deeper(work.property_with_receiver(), |cx| {
                let result = cx.speculate(|cx| cx.run(work));
                cx.force(&result)
            }),
        };
        thunk.0.replace(State::Done(result.clone()));
        result.typed(settled(&value.ty))
    }

    /// As [`Self::force`], but never runs a function: conditions are folded only if they are plain constants.
    pub(super) fn peek(&mut self, value: &Value<'a>) -> Value<'a> {
        match &value.content {
            Content::Thunk(thunk) if matches!(*thunk.0.borrow(), State::Waiting(Work::Call(_))) => value.clone(),
            _ => self.force(value),
        }
    }

    /// Every value that this one can be, forced.
    pub fn alternatives(&mut self, value: &Value<'a>) -> Vec<Value<'a>> {
        self.alternatives_by_condition(value).into_iter().map(|(value, _)| value).collect()
    }

    /// The same, with the condition under which it is each.
    pub fn alternatives_by_condition(&mut self, value: &Value<'a>) -> Vec<(Value<'a>, Condition)> {
        const MAX_ALTERNATIVES: usize = 4096;
        let (mut pending, mut found) = (vec![(value.clone(), Condition::default())], Vec::new());
        while let Some((next, condition)) = pending.pop() {
            let next = self.force(&next);
            match &next.content {
                Content::Either(_) if found.len() + pending.len() > MAX_ALTERNATIVES => {
                    return vec![(Value::UNRESOLVED, Condition::default())];
                }
                Content::Either(arms) => pending
                    .extend(arms.iter().rev().map(|(arm, own)| (arm.clone(), self.conditions.both(condition, *own)))),
                _ => found.push((next, condition)),
            }
        }
        found
    }

    pub fn type_of(&mut self, value: &Value<'a>) -> Type<'a> {
        if let Some(ty) = settled(&value.ty) {
            return ty;
        }
        let forced = self.force(value);
        match (settled(&forced.ty), &forced.content) {
            (Some(ty), _) => ty,
            (None, Content::Either(arms)) if self.spend() => {
                let types = arms.iter().map(|(arm, _)| self.type_of(arm)).collect();
                self.resolver.common_supertype(types)
            }
            (None, Content::List(_)) if self.spend() => collections::list_type(self, &forced),
            (None, _) => Type::UNRESOLVED,
        }
    }

    fn run(&mut self, work: Work<'a>) -> Value<'a> {
        match work {
            Work::Expression(expression, env, expected) => self.evaluate(expression, &env, &expected),
            Work::Code(symbol, code, env, expected) => control::run_code(self, &symbol, code, &env, &expected),
            Work::Property(property, receivers) => {
                properties::for_each_receiver(self, &property, receivers, properties::property_value)
            }
            Work::Call(invocation) => inlining::run_call(self, invocation),
            Work::Delegate(delegate) => properties::delegated(self, &delegate),
            Work::Forget(value) => Value::opaque(self.type_of(&value)),
        }
    }
}

fn settled<'a>(ty: &Type<'a>) -> Option<Type<'a>> {
    (!matches!(ty, Type::Unknown(UnknownReason::Pending))).then(|| ty.clone())
}
