//! Syntax trees to checked rules: names, arities, types, bindings and strata.

mod body;
mod catalog;
mod closure;
mod lint;
mod operator;
mod scope;
mod strata;
mod visibility;

pub use catalog::Catalog;
pub use closure::Narrowing;
pub use strata::stratify;

use scope::Scope;

use crate::ir::{Definition, Expression, Rule};
use crate::syntax::{self, Clause, Condition, Item};
use crate::{Column, ColumnType, Diagnostic, MAX_COLUMNS, Origin, Relation, RelationId, Source, Span};

type Checked<T> = Result<T, Diagnostic>;

/// The definition of each relation of the catalog. A faulty rule adds its first error to `diagnostics`.
pub fn define(
    catalog: &mut Catalog,
    items: &[Item],
    sources: &[Source],
    first_linted: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Definition> {
    let initial =
        |relation: &Relation| if relation.is_input { Definition::Input } else { Definition::Rules(Vec::new()) };
    let mut definitions: Vec<_> = catalog.relations.iter().map(initial).collect();
    for item in items {
        let outcome = match item {
            Item::Clause(clause) => rule(catalog, clause, sources).and_then(|rule| {
                if clause.span.source.0 >= first_linted {
                    diagnostics.extend(lint::warnings(clause, &rule));
                }
                match &mut definitions[rule.relation.index()] {
                    Definition::Rules(rules) => rules.push(rule),
                    other => return Err(defined_twice(&clause.head.name, other)),
                }
                Ok(())
            }),
            Item::Operator { output, operator, input, span } => catalog.find_own(output).and_then(|id| {
                match &definitions[id.index()] {
                    Definition::Rules(rules) if rules.is_empty() => {}
                    other => return Err(defined_twice(output, other)),
                }
                definitions[id.index()] = if operator.text == "closure" {
                    let (edges, rules) = closure::define(catalog, id, input, *span)?;
                    catalog.relations[id.index()].origin = Origin::Closure(edges);
                    Definition::Rules(rules)
                } else {
                    Definition::Operator(operator::check(catalog, id, operator, input, *span)?)
                };
                Ok(())
            }),
            Item::Type { .. } | Item::Constant { .. } | Item::Declaration(_) | Item::Input(_) => Ok(()),
        };
        diagnostics.extend(outcome.err());
    }
    definitions
}

fn defined_twice(name: &syntax::Name, earlier: &Definition) -> Diagnostic {
    let origin = match earlier {
        Definition::Input => "is an input",
        Definition::Rules(_) => "has rules",
        Definition::Operator(_) => "is the result of an operator",
    };
    Diagnostic::error(name.span, format!("`{}` {origin}, so nothing else can add rows to it", name.text))
        .with_help("declare a relation of your own")
}

fn rule(catalog: &Catalog, clause: &Clause, sources: &[Source]) -> Checked<Rule> {
    catalog.find_own(&clause.head.name)?;
    let relation = catalog.atom(&clause.head)?;
    if let Origin::Closure(_) = catalog.relations[relation.index()].origin {
        return Err(Diagnostic::error(clause.head.name.span, "a closure has no rules of its own")
            .with_help("add the rule to its edges"));
    }
    let mut scope = Scope::new(catalog, sources);
    let body = scope.body(&clause.body, false)?;
    let mut head = Vec::new();
    for (column, argument) in clause.head.arguments.iter().enumerate() {
        head.push(scope.cell(argument, relation, column)?);
    }
    Ok(Rule { relation, head, body, variable_count: scope.variable_count(), span: clause.span })
}

/// The relation that answers a goal, and a rule for each alternative. It shows the variables that all of them have.
pub fn goal(
    catalog: &Catalog,
    bodies: &[Vec<Condition>],
    sources: &[Source],
    span: Span,
) -> Checked<(Relation, Vec<Rule>)> {
    let mut columns = Vec::<Column>::new();
    for (name, span) in bodies[0].iter().flat_map(Condition::mentions) {
        let is_shared = bodies.iter().all(|body| body.iter().flat_map(Condition::mentions).any(|it| it.0 == name));
        if name.starts_with('_') || !is_shared || columns.iter().any(|column| column.name == name) {
            continue;
        }
        if columns.len() == MAX_COLUMNS {
            return Err(Diagnostic::error(span, format!("a goal may show at most {MAX_COLUMNS} variables"))
                .with_help("start a variable's name with `_` to leave it out of the answer"));
        }
        columns.push(Column { name: name.to_owned(), span, kind: ColumnType::Symbol });
    }

    let (relation, mut rules) = (RelationId(catalog.relations.len() as u32), Vec::new());
    for body in bodies {
        let mut scope = Scope::new(catalog, sources);
        let (steps, mut head) = (scope.body(body, false)?, Vec::new());
        for column in &mut columns {
            let (variable, kind) = scope.variable(&column.name, column.span)?;
            if !rules.is_empty() && (kind == ColumnType::Number) != (column.kind == ColumnType::Number) {
                let message = format!("`{}` is a number in one alternative, and a symbol in another", column.name);
                return Err(Diagnostic::error(column.span, message));
            }
            column.kind = if rules.is_empty() || kind == column.kind { kind } else { ColumnType::Symbol };
            head.push(Expression::Variable(variable));
        }
        rules.push(Rule { relation, head, body: steps, variable_count: scope.variable_count(), span });
    }
    let (name, origin) = ("goal".to_owned(), Origin::Goal);
    Ok((Relation { name, span, doc: String::new(), attributes: Vec::new(), columns, is_input: false, origin }, rules))
}
