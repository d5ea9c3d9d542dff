//! Finds the matches of a rule's body that give one row, in the engine's tables.

use super::Engine;
use crate::builtin::{self, Evaluator};
use crate::ir::{Aggregate, Atom, Expression, Fold, Rule, Step, Variable};
use crate::{ColumnType, Row, Value};

/// A match of some of a body's steps.
#[derive(Clone)]
pub struct Match {
    pub values: Vec<Value>,
    is_bound: Vec<bool>,
    /// For each step that is an atom, its row.
    pub rows: Vec<Row>,
}

impl Match {
    fn with(mut self, variable: Variable, value: Value) -> Option<Self> {
        let was_bound = std::mem::replace(&mut self.is_bound[variable.0], true);
        let old = std::mem::replace(&mut self.values[variable.0], value);
        (!was_bound || old == value).then_some(self)
    }

    fn knows(&self, variables: &[Variable]) -> bool {
        variables.iter().all(|variable| self.is_bound[variable.0])
    }
}

pub struct Search<'a> {
    engine: &'a Engine,
    evaluator: Evaluator,
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, evaluator: Evaluator::new(engine.symbols.clone()) }
    }

    pub fn derivations(&mut self, rule: &Rule, row: &Row) -> Vec<Match> {
        let blank = Match {
            values: vec![0; rule.variable_count],
            is_bound: vec![false; rule.variable_count],
            rows: Vec::new(),
        };
        let Some(start) = self.unify(blank, rule.head.iter().map(Some), row) else { return Vec::new() };
        let mut matches = self.matches(start, &rule.body);
        matches.retain(|found| {
            rule.head
                .iter()
                .zip(row.iter())
                .all(|(term, value)| self.evaluator.value(term, &found.values) == Ok(*value))
        });
        matches
    }

    /// Binds the terms that are variables, and checks those that are constants.
    fn unify<'t>(&self, start: Match, terms: impl Iterator<Item = Option<&'t Expression>>, row: &Row) -> Option<Match> {
        terms.zip(row.iter()).try_fold(start, |found, (term, &value)| match term {
            None | Some(Expression::Call(..)) => Some(found),
            Some(Expression::Variable(variable)) => found.with(*variable, value),
            Some(constant) => (self.evaluator.value(constant, &[]) == Ok(value)).then_some(found),
        })
    }

    fn matches(&mut self, mut start: Match, steps: &[Step]) -> Vec<Match> {
        start.rows = vec![Row::default(); steps.len()];
        let mut matches = vec![start];
        let mut pending: Vec<usize> = (0..steps.len()).collect();
        // The head binds variables that the written order did not count on, so the most selective step goes next.
        while let Some(sample) = matches.first() {
            let Some(next) = (0..pending.len()).min_by_key(|&index| self.cost(&steps[pending[index]], sample)) else {
                break;
            };
            let position = pending.remove(next);
            matches = matches.into_iter().flat_map(|found| self.extend(found, &steps[position], position)).collect();
        }
        matches
    }

    fn cost(&self, step: &Step, sample: &Match) -> usize {
        let needed = match step {
            Step::Scan(atom) => return 1 + self.candidates(atom, sample).size_hint().1.unwrap_or(usize::MAX - 2),
            Step::Bind(_, value) => value.variables(),
            Step::Aggregate(aggregate) => aggregate.group.clone(),
            Step::Absent(_) | Step::Test(_) => step.variables(),
        };
        if sample.knows(&needed) { 0 } else { usize::MAX }
    }

    fn extend(&mut self, found: Match, step: &Step, position: usize) -> Vec<Match> {
        let extended = match step {
            Step::Scan(atom) => {
                let unified = |row: &Row| {
                    let mut next = self.unify(found.clone(), atom.terms.iter().map(Option::as_ref), row)?;
                    next.rows[position] = *row;
                    Some(next)
                };
                return self.candidates(atom, &found).filter_map(unified).collect();
            }
            Step::Absent(atom) => {
                let fits = |row| self.unify(found.clone(), atom.terms.iter().map(Option::as_ref), row).is_some();
                (!self.candidates(atom, &found).any(fits)).then_some(found)
            }
            Step::Test(test) => (self.evaluator.holds(test, &found.values) == Ok(true)).then_some(found),
            Step::Bind(variable, value) => {
                self.evaluator.value(value, &found.values).ok().and_then(|value| found.with(*variable, value))
            }
            Step::Aggregate(aggregate) => {
                self.fold(aggregate, &found).and_then(|value| found.with(aggregate.result, value))
            }
        };
        Vec::from_iter(extended)
    }

    fn fold(&mut self, aggregate: &Aggregate, outer: &Match) -> Option<Value> {
        let matches = self.matches(outer.clone(), &aggregate.body);
        let targets = matches.iter().filter_map(|found| self.evaluator.value(&aggregate.target, &found.values).ok());
        let order =
            |left: &Value, right: &Value| builtin::compare(aggregate.order, *left, *right, &*self.engine.symbols);
        match aggregate.fold {
            Fold::Count | Fold::Sum => Some(targets.fold(0, Value::wrapping_add)),
            Fold::Min => targets.min_by(order),
            Fold::Max => targets.max_by(order),
        }
    }

    /// The value of each column of an atom, where the match tells it.
    pub fn pattern(&self, atom: &Atom, found: &Match) -> Vec<Option<Value>> {
        let known = |term: &Expression| {
            self.evaluator.value(term, &found.values).ok().filter(|_| found.knows(&term.variables()))
        };
        atom.terms.iter().map(|term| term.as_ref().and_then(known)).collect()
    }

    /// The rows that have the rarest of the atom's known values.
    fn candidates(&self, atom: &Atom, found: &Match) -> Box<dyn Iterator<Item = &'a Row> + 'a> {
        let table = self.engine.table(atom.relation);
        let known = self.pattern(atom, found).into_iter().enumerate();
        let mut scans: Vec<_> =
            known.filter_map(|(column, value)| Some((table.rows_where(column, value?), Vec::new()))).collect();
        while !scans.is_empty() {
            for (scan, rows) in &mut scans {
                match scan.next() {
                    Some(row) => rows.push(row),
                    None => return Box::new(std::mem::take(rows).into_iter()),
                }
            }
        }
        Box::new(table.rows())
    }

    /// The cells of a match's rows, in a form that sorts the same in every run.
    pub fn texts(&self, rule: &Rule, found: &Match) -> Vec<(&'a str, i32)> {
        let mut texts = Vec::new();
        for (step, row) in rule.body.iter().zip(&found.rows) {
            let Step::Scan(atom) = step else { continue };
            let cells = self.engine.program.relation(atom.relation).columns.iter().zip(row.iter());
            texts.extend(cells.map(|(column, &value)| match column.kind {
                ColumnType::Number => ("", value as i32),
                _ => (self.engine.symbols.resolve(value), 0),
            }));
        }
        texts
    }
}
