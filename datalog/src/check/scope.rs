//! The variables of one rule, and the types of its expressions.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::Checked;
use super::catalog::{self, Catalog};
use crate::builtin::FUNCTIONS;
use crate::ir::{Expression, Function, Variable};
use crate::syntax::{self, Form, Name};
use crate::{ColumnType, Diagnostic, Literal, RelationId, Source, Span};

pub struct Scope<'a> {
    pub catalog: &'a Catalog,
    sources: &'a [Source],
    /// Each variable's type, and where it was bound.
    variables: Vec<(ColumnType, Span)>,
    /// The variables that have a value at this point of the body.
    pub bound: BTreeMap<SmolStr, Variable>,
    /// In an aggregate that stands alone: the rule's variables, which its atoms bind anew.
    pub shared: BTreeMap<SmolStr, Variable>,
}

impl<'a> Scope<'a> {
    pub fn new(catalog: &'a Catalog, sources: &'a [Source]) -> Self {
        Self { catalog, sources, variables: Vec::new(), bound: BTreeMap::new(), shared: BTreeMap::new() }
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.sources[span.source.0].text[span.range()]
    }

    pub fn fresh(&mut self, kind: ColumnType, span: Span) -> Variable {
        self.variables.push((kind, span));
        Variable(self.variables.len() - 1)
    }

    /// Marks a name as having a value. The first binding fixes its type.
    pub fn bind(&mut self, name: &str, kind: &ColumnType, span: Span) -> Variable {
        let known = self.bound.get(name).or(self.shared.get(name)).copied();
        let variable = known.unwrap_or_else(|| self.fresh(kind.clone(), span));
        self.bound.insert(name.into(), variable);
        variable
    }

    pub fn variable(&self, name: &str, span: Span) -> Checked<(Variable, ColumnType)> {
        let variable = *self.bound.get(name).ok_or_else(|| self.unbound(name, span))?;
        Ok((variable, self.variables[variable.0].0.clone()))
    }

    pub fn unbound(&self, name: &str, span: Span) -> Diagnostic {
        let help = match catalog::nearest(name, self.bound.keys().map(SmolStr::as_str)) {
            Some(other) => format!("did you mean `{other}`?"),
            None => {
                "a variable gets its value from `=`, or from an atom that is neither negated nor in an aggregate".into()
            }
        };
        Diagnostic::error(span, format!("variable `{name}` is unbound")).with_help(help)
    }

    pub fn expression(&self, expression: &syntax::Expression) -> Checked<(Expression, ColumnType)> {
        match &expression.form {
            Form::Variable(name) => {
                self.variable(name, expression.span).map(|(variable, kind)| (Expression::Variable(variable), kind))
            }
            Form::Wildcard => Err(Diagnostic::error(expression.span, "`_` has no value")
                .with_help("it can only stand for a column of an atom in a rule's body")),
            Form::Constant(name) => Ok(match self.catalog.constant(name)? {
                Literal::Number(number) => (Expression::Number(*number), ColumnType::Number),
                Literal::Text(text) | Literal::Identifier(text) => (Expression::Text(text.clone()), ColumnType::Symbol),
            }),
            Form::Number(number) => Ok((Expression::Number(*number), ColumnType::Number)),
            Form::Text(text) => Ok((Expression::Text(text.clone()), ColumnType::Symbol)),
            Form::Call(name, arguments) => self.call(name, arguments, expression.span),
        }
    }

    fn call(&self, name: &Name, arguments: &[syntax::Expression], span: Span) -> Checked<(Expression, ColumnType)> {
        let Some((_, function, parameters, result)) = FUNCTIONS.iter().find(|function| function.0 == name.text) else {
            return Err(catalog::unknown("function", name, FUNCTIONS.iter().map(|function| function.0)));
        };
        if *function != Function::Cat && arguments.len() != parameters.len() {
            return Err(catalog::wrong_arity(name, span, parameters.len(), arguments.len()));
        }
        let typed = |(argument, kind)| self.typed(argument, kind, || format!("`{}` needs", name.text));
        let arguments = arguments.iter().zip(parameters.iter().cycle()).map(typed).collect::<Checked<_>>()?;
        Ok((Expression::Call(*function, arguments), result.clone()))
    }

    /// An expression that must fit `wanted`. `demand` says who wants that.
    pub fn typed(
        &self,
        expression: &syntax::Expression,
        wanted: &ColumnType,
        demand: impl Fn() -> String,
    ) -> Checked<Expression> {
        let (checked, kind) = self.expression(expression)?;
        if self.catalog.fits(&kind, wanted) {
            return Ok(checked);
        }
        let (text, found) = (self.text(expression.span), kind.name());
        let message = format!("`{text}` has type `{found}`, but {} `{}`", demand(), wanted.name());
        let mut error = Diagnostic::error(expression.span, message);
        if let Expression::Variable(variable) = checked {
            error = error.with_label(self.variables[variable.0].1, format!("bound as `{found}` here"));
        }
        Err(if kind == ColumnType::Number { error.with_help("`to_string` turns a number into text") } else { error })
    }

    /// An expression that stands in a column of a relation.
    pub fn cell(&self, expression: &syntax::Expression, relation: RelationId, column: usize) -> Checked<Expression> {
        let relation = &self.catalog.relations[relation.index()];
        let column = &relation.columns[column];
        self.typed(expression, &column.kind, || format!("column `{}` of `{}` has type", column.name, relation.name))
    }
}
