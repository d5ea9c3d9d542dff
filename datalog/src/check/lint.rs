//! Warnings about rules that are valid but probably mistaken.

use crate::Diagnostic;
use crate::ir::{Rule, Step, Variable};
use crate::syntax::{Clause, Condition, Mention};

pub fn warnings(clause: &Clause, rule: &Rule) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut outer = clause.head.mentions();
    outer.extend(clause.body.iter().flat_map(Condition::mentions));
    let mut everywhere = outer.clone();
    for condition in &clause.body {
        if let Condition::Aggregate(aggregate) = condition {
            let inner = aggregate.inner_mentions();
            singletons(&inner, &[&outer[..], &inner].concat(), &mut warnings);
            everywhere.extend(inner);
        }
    }
    singletons(&outer, &everywhere, &mut warnings);
    cross_products(&rule.body, Vec::new(), &mut warnings);
    warnings
}

fn singletons(candidates: &[Mention], visible: &[Mention], warnings: &mut Vec<Diagnostic>) {
    for &(name, span) in candidates {
        if !name.starts_with('_') && visible.iter().filter(|other| other.0 == name).nth(1).is_none() {
            let warning = Diagnostic::warning(span, format!("variable `{name}` is used only once"));
            warnings.push(warning.with_help(format!("write `_` or `_{name}` if its value does not matter")));
        }
    }
}

fn cross_products(steps: &[Step], mut bound: Vec<Variable>, warnings: &mut Vec<Diagnostic>) {
    let mut has_many_rows = !bound.is_empty();
    for step in steps {
        let variables = step.variables();
        match step {
            Step::Scan(atom) if !variables.is_empty() => {
                if has_many_rows && !variables.iter().any(|variable| bound.contains(variable)) {
                    let message = "cross product: this atom shares no variable with those before it";
                    let help = "atoms are joined in the order written, so put one that connects them in between";
                    warnings.push(Diagnostic::warning(atom.span, message).with_help(help));
                }
                has_many_rows = true;
            }
            Step::Aggregate(aggregate) => {
                let seeds = if aggregate.stands_alone { Vec::new() } else { aggregate.group.clone() };
                cross_products(&aggregate.body, seeds, warnings);
            }
            _ => {}
        }
        bound.extend(variables);
    }
}
