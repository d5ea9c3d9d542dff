//! The slow and obvious meaning of a program: nested loops, repeated until nothing is new.

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::ir::{Aggregate, Atom, Definition, Evaluator, Expression, Fold, Order, Rule, Step, Test, Variable};
use datalog::{Program, RelationId, Row, Symbols, Value};

use crate::graphs;

/// The value of each variable of a rule that has one.
pub type Bindings = Vec<Option<Value>>;

pub struct Database {
    pub program: Program,
    pub symbols: Arc<dyn Symbols>,
    pub relations: Vec<BTreeSet<Row>>,
    evaluator: Evaluator,
}

impl Database {
    pub fn new(program: &Program, symbols: Arc<dyn Symbols>) -> Self {
        let relations = program.relations().map(|_| BTreeSet::new()).collect();
        Self { program: program.clone(), evaluator: Evaluator::new(symbols.clone()), symbols, relations }
    }

    pub fn saturated(mut self) -> Self {
        for stratum in self.program.clone().strata() {
            while stratum.relations.iter().filter(|&&id| self.derive(id)).count() > 0 && stratum.is_recursive {}
        }
        self
    }

    /// Applies a relation's definition once, and tells whether that added a row.
    pub fn derive(&mut self, id: RelationId) -> bool {
        let rows = match self.program.clone().definition(id) {
            Definition::Input => Vec::new(),
            Definition::Rules(rules) => rules.iter().flat_map(|rule| self.fire(rule)).collect(),
            Definition::Operator(operator) => {
                graphs::run(operator, &self.relations[operator.edges.index()], &*self.symbols)
            }
        };
        rows.into_iter().filter(|row| self.relations[id.index()].insert(*row)).count() > 0
    }

    fn fire(&mut self, rule: &Rule) -> Vec<Row> {
        let matches = self.solve(&rule.body, vec![None; rule.variable_count]);
        matches
            .iter()
            .filter_map(|bindings| rule.head.iter().map(|column| self.value(column, bindings)).collect())
            .collect()
    }

    fn solve(&mut self, steps: &[Step], bindings: Bindings) -> Vec<Bindings> {
        let Some((step, rest)) = steps.split_first() else { return vec![bindings] };
        let extended = match step {
            Step::Scan(atom) => self.scan(atom, &bindings),
            Step::Absent(atom) => Vec::from_iter(self.scan(atom, &bindings).is_empty().then_some(bindings)),
            Step::Test(test) => Vec::from_iter(self.passes(test, &bindings).then_some(bindings)),
            Step::Bind(variable, value) => {
                Vec::from_iter(self.value(value, &bindings).and_then(|value| bind(bindings, *variable, value)))
            }
            Step::Aggregate(aggregate) => Vec::from_iter(
                self.fold(aggregate, &bindings).and_then(|value| bind(bindings, aggregate.result, value)),
            ),
        };
        extended.into_iter().flat_map(|bindings| self.solve(rest, bindings)).collect()
    }

    fn scan(&self, atom: &Atom, bindings: &Bindings) -> Vec<Bindings> {
        let unify = |bindings: Bindings, (term, &value): (&Option<Expression>, &Value)| match term {
            None => Some(bindings),
            Some(Expression::Variable(variable)) => bind(bindings, *variable, value),
            Some(constant) => (self.value(constant, &bindings) == Some(value)).then_some(bindings),
        };
        let rows = self.relations[atom.relation.index()].iter();
        rows.filter_map(|row| atom.terms.iter().zip(row.iter()).try_fold(bindings.clone(), unify)).collect()
    }

    pub fn fold(&mut self, aggregate: &Aggregate, bindings: &Bindings) -> Option<Value> {
        let matches = self.solve(&aggregate.body, bindings.clone());
        let mut targets: Vec<_> = matches.iter().filter_map(|inner| self.value(&aggregate.target, inner)).collect();
        match aggregate.order {
            Order::Numeric => targets.sort_by_key(|&target| target as i32),
            Order::Textual => targets.sort_by_key(|&target| self.symbols.resolve(target)),
        }
        match aggregate.fold {
            Fold::Count => Some(matches.len() as Value),
            Fold::Sum => Some(targets.iter().map(|&target| i64::from(target as i32)).sum::<i64>() as Value),
            Fold::Min => targets.first().copied(),
            Fold::Max => targets.last().copied(),
        }
    }

    pub fn value(&self, expression: &Expression, bindings: &Bindings) -> Option<Value> {
        self.evaluator.value(expression, &values(bindings)).ok()
    }

    pub fn passes(&mut self, test: &Test, bindings: &Bindings) -> bool {
        self.evaluator.holds(test, &values(bindings)) == Ok(true)
    }
}

fn values(bindings: &Bindings) -> Vec<Value> {
    bindings.iter().map(|value| value.unwrap_or(Value::MAX)).collect()
}

fn bind(mut bindings: Bindings, variable: Variable, value: Value) -> Option<Bindings> {
    (*bindings[variable.0].get_or_insert(value) == value).then_some(bindings)
}
