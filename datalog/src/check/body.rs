//! Puts the conditions of a body in their order of evaluation, checking each as its variables become bound.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem;

use super::scope::Scope;
use super::{Checked, catalog};
use crate::ir::{Aggregate, Atom, Expression, Fold, Order, Predicate, Step, Test};
use crate::syntax::{self, Comparator, Condition, Form, Mention};
use crate::{ColumnType, Diagnostic, builtin};

impl Scope<'_> {
    /// `has_rows` tells that the body continues rows from outside, so a filter may come first.
    pub fn body(&mut self, conditions: &[Condition], mut has_rows: bool) -> Checked<Vec<Step>> {
        let conditions = self.without_calls_in_atoms(conditions)?;
        // Only an aggregate asks which variables stand outside it.
        let has_aggregate = conditions.iter().any(|condition| matches!(condition, Condition::Aggregate(_)));
        let mentions = conditions.iter().filter(|_| has_aggregate).flat_map(Condition::mentions);
        let outer: BTreeSet<&str> = mentions.map(|mention| mention.0).collect();
        let mut pending: Vec<&Condition> = conditions.iter().collect();
        let mut steps = Vec::new();
        while let Some(first) = pending.first() {
            let is_join = |condition: &Condition| is_scan(condition) || matches!(condition, Condition::Aggregate(_));
            let ready =
                |joins| pending.iter().position(|it| is_join(it) == joins && self.awaited(it, &outer).is_none());
            let Some(next) = ready(!has_rows).or_else(|| ready(has_rows)) else {
                let (name, span) = self.awaited(first, &outer).expect("no condition is ready");
                return Err(self.unbound(name, span));
            };
            has_rows = true;
            match pending.remove(next) {
                Condition::Atom { atom, negated } => steps.push(self.atom(atom, *negated)?),
                Condition::Comparison { left, operator, right } => steps.push(self.comparison(left, *operator, right)?),
                Condition::Aggregate(aggregate) => steps.extend(self.aggregate(aggregate, &outer)?),
            }
        }
        Ok(with_late_bindings(steps))
    }

    /// Rewrites `r(x + 1)` to `r(v), v = x + 1`, where the call's own text is the name of `v`.
    fn without_calls_in_atoms<'c>(&self, conditions: &'c [Condition]) -> Checked<Cow<'c, [Condition]>> {
        let is_call = |argument: &syntax::Expression| matches!(argument.form, Form::Call(..));
        let mut has_call = false;
        for condition in conditions {
            if let Condition::Atom { atom, .. } = condition
                && builtin::test_named(&atom.name.text).is_none()
            {
                self.catalog.atom(atom)?;
                has_call |= atom.arguments.iter().any(is_call);
            }
        }
        if !has_call {
            return Ok(Cow::Borrowed(conditions));
        }

        let mut rewritten = Vec::new();
        for mut condition in conditions.iter().cloned() {
            if let Condition::Atom { atom, .. } = &mut condition
                && builtin::test_named(&atom.name.text).is_none()
            {
                for argument in atom.arguments.iter_mut().filter(|argument| is_call(argument)) {
                    let right = argument.clone();
                    argument.form = Form::Variable(self.text(argument.span).into());
                    rewritten.push(Condition::Comparison {
                        left: argument.clone(),
                        operator: Comparator::Equal,
                        right,
                    });
                }
            }
            rewritten.push(condition);
        }
        Ok(Cow::Owned(rewritten))
    }

    /// A variable that must be bound before the condition can run.
    fn awaited<'c>(&self, condition: &'c Condition, outer: &BTreeSet<&str>) -> Option<Mention<'c>> {
        let needed = match condition {
            _ if is_scan(condition) => Vec::new(),
            Condition::Comparison { left, operator: Comparator::Equal, right } if self.target(left).is_some() => {
                right.mentions()
            }
            Condition::Comparison { left, operator: Comparator::Equal, right } if self.target(right).is_some() => {
                left.mentions()
            }
            Condition::Aggregate(aggregate) => {
                let result = if self.target(&aggregate.result).is_some() { Vec::new() } else { condition.mentions() };
                aggregate
                    .inner_mentions()
                    .into_iter()
                    .filter(|mention| outer.contains(mention.0))
                    .chain(result)
                    .collect()
            }
            _ => condition.mentions(),
        };
        needed.into_iter().find(|mention| !self.bound.contains_key(mention.0))
    }

    /// The name of an expression that is one unbound variable, which `=` can bind.
    fn target<'e>(&self, expression: &'e syntax::Expression) -> Option<&'e str> {
        match &expression.form {
            Form::Variable(name) if !self.bound.contains_key(name) => Some(name),
            _ => None,
        }
    }

    fn atom(&mut self, atom: &syntax::Atom, negated: bool) -> Checked<Step> {
        if let Some(predicate) = builtin::test_named(&atom.name.text) {
            return self.text_test(atom, predicate, negated).map(Step::Test);
        }
        let relation = self.catalog.atom(atom)?;
        let mut terms = Vec::with_capacity(atom.arguments.len());
        for (column, argument) in atom.arguments.iter().enumerate() {
            if let Some(name) = self.target(argument) {
                self.bind(name, &self.catalog.relations[relation.index()].columns[column].kind, argument.span);
            }
            terms.push(if matches!(argument.form, Form::Wildcard) {
                None
            } else {
                Some(self.cell(argument, relation, column)?)
            });
        }
        let atom = Atom { relation, terms, span: atom.span };
        Ok(if negated { Step::Absent(atom) } else { Step::Scan(atom) })
    }

    fn text_test(&self, atom: &syntax::Atom, predicate: Predicate, negated: bool) -> Checked<Test> {
        let [pattern, text] = &atom.arguments[..] else {
            return Err(catalog::wrong_arity(&atom.name, atom.span, 2, atom.arguments.len()));
        };
        if let (Predicate::Match, Form::Text(regex)) = (predicate, &pattern.form)
            && let Err(cause) = builtin::whole_text_regex(regex)
        {
            let cause = cause.to_string();
            let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            return Err(Diagnostic::error(pattern.span, format!("malformed regular expression: {reason}")));
        }
        let operand = |argument| self.typed(argument, &ColumnType::Symbol, || format!("`{}` needs", atom.name.text));
        Ok(Test { predicate, negated, operands: [operand(pattern)?, operand(text)?] })
    }

    fn comparison(
        &mut self,
        left: &syntax::Expression,
        operator: Comparator,
        right: &syntax::Expression,
    ) -> Checked<Step> {
        let (left, right) = if self.target(right).is_some() { (right, left) } else { (left, right) };
        let (second, kind) = self.expression(right)?;
        let other_side = self.text(right.span);
        if operator == Comparator::Equal {
            return self.equate(left, second, &kind, other_side);
        }
        let first = self.typed(left, &kind, || format!("`{other_side}` has type"))?;
        let less = Predicate::Less(order_of(&kind));
        let (predicate, negated, operands) = match operator {
            Comparator::Equal | Comparator::NotEqual => (Predicate::Equal, true, [first, second]),
            Comparator::Less => (less, false, [first, second]),
            Comparator::GreaterOrEqual => (less, true, [first, second]),
            Comparator::Greater => (less, false, [second, first]),
            Comparator::LessOrEqual => (less, true, [second, first]),
        };
        Ok(Step::Test(Test { predicate, negated, operands }))
    }

    /// Binds `left` to the value if it is an unbound variable, and else compares the two.
    fn equate(&mut self, left: &syntax::Expression, value: Expression, kind: &ColumnType, text: &str) -> Checked<Step> {
        let target = self.target(left).map(|name| self.bind(name, kind, left.span));
        let left = self.typed(left, kind, || format!("`{text}` has type"))?;
        Ok(match target {
            Some(variable) => Step::Bind(variable, value),
            None => Step::Test(Test { predicate: Predicate::Equal, negated: false, operands: [left, value] }),
        })
    }

    fn aggregate(&mut self, aggregate: &syntax::Aggregate, outer: &BTreeSet<&str>) -> Checked<[Step; 2]> {
        let syntax::Aggregate { fold, span, .. } = *aggregate;
        let names: BTreeSet<_> =
            aggregate.inner_mentions().iter().map(|mention| mention.0).filter(|name| outer.contains(name)).collect();
        let group = names.iter().map(|name| self.bound[*name]).collect();
        let stands_alone = names.iter().all(|name| aggregate.body.iter().any(|condition| scans(condition, name)));
        let before = self.bound.clone();
        self.bound.retain(|name, _| names.contains(name.as_str()));
        if stands_alone {
            self.shared = mem::take(&mut self.bound);
        }
        let body = self.body(&aggregate.body, !stands_alone)?;
        let (target, kind) = match &aggregate.target {
            None => (Expression::Number(1), ColumnType::Number),
            Some(target) if fold == Fold::Sum => {
                (self.typed(target, &ColumnType::Number, || "`sum` needs".into())?, ColumnType::Number)
            }
            Some(target) => self.expression(target)?,
        };
        self.bound = before;
        self.shared.clear();
        let result = self.fresh(kind.clone(), span);
        let outcome =
            self.equate(&aggregate.result, Expression::Variable(result), &kind, &format!("{fold:?}").to_lowercase())?;
        Ok([
            Step::Aggregate(Aggregate {
                fold,
                order: order_of(&kind),
                result,
                target,
                group,
                stands_alone,
                body,
                span,
            }),
            outcome,
        ])
    }
}

fn order_of(kind: &ColumnType) -> Order {
    if *kind == ColumnType::Number { Order::Numeric } else { Order::Textual }
}

fn is_scan(condition: &Condition) -> bool {
    matches!(condition, Condition::Atom { atom, negated: false } if builtin::test_named(&atom.name.text).is_none())
}

/// Whether the condition is an atom that binds this variable.
fn scans(condition: &Condition, name: &str) -> bool {
    let is_it = |argument: &syntax::Expression| matches!(&argument.form, Form::Variable(other) if other == name);
    is_scan(condition) && matches!(condition, Condition::Atom { atom, .. } if atom.arguments.iter().any(is_it))
}

/// Moves each binding to just before its first use, so that it is not computed for rows that a join drops.
fn with_late_bindings(mut steps: Vec<Step>) -> Vec<Step> {
    for index in (0..steps.len()).rev() {
        if let Step::Bind(variable, _) = steps[index] {
            let unaffected = steps[index + 1..].iter().take_while(|step| !step.variables().contains(&variable)).count();
            steps[index..=index + unaffected].rotate_left(1);
        }
    }
    steps
}
