//! A call as it is written, and which parameter each argument fills.

use super::closures;
use super::domain::Domain;
use super::interpreter::Interpreter;
use crate::index::UNLISTED;
use crate::semantics::{Env, Expected, Location, Type, Value, written_name};
use crate::syntax::{Argument, Call, Expr, ExprKind, HeaderArgument, Parameter, Span, TypeRef};
use crate::{Name, name};

pub struct CallSite<'a, 'b> {
    pub name: Name,
    /// The name as it is written, which may be an alias.
    pub label: Name,
    pub receiver: Option<&'a Expr>,
    /// `a?.f()`.
    pub is_safe: bool,
    pub type_arguments: &'a [TypeRef],
    pub arguments: &'a [Argument],
    /// From the name to the end, or the name alone if a lambda follows.
    pub span: Span,
    pub env: &'b Env<'a>,
    pub expected: &'b Expected<'a>,
}

impl<'a, 'b> CallSite<'a, 'b> {
    pub fn new(call: &'a Call, whole: Span, env: &'b Env<'a>, expected: &'b Expected<'a>) -> Self {
        let has_lambda = call.arguments.iter().any(|argument| matches!(argument.value.kind, ExprKind::Lambda(_)));
        let span = if has_lambda { call.name_span } else { Span { start: call.name_span.start, end: whole.end } };
        let Call { name, receiver, type_arguments, arguments, .. } = call;
        Self {
            name: *name,
            label: *name,
            receiver: receiver.as_ref(),
            is_safe: call.is_safe,
            type_arguments,
            arguments,
            span,
            env,
            expected,
        }
    }

    /// The call of a function value.
    pub fn of_value(arguments: &'a [Argument], span: Span, env: &'b Env<'a>, expected: &'b Expected<'a>) -> Self {
        let name = name!("invoke");
        Self { name, label: name, receiver: None, is_safe: false, type_arguments: &[], arguments, span, env, expected }
    }

    pub fn location(&self) -> Location<'a> {
        self.env.at(self.span)
    }

    /// The argument with one of these names, or else the one at a position, unless that is a trailing lambda.
    pub fn argument(&self, names: &[&str], position: usize) -> Option<&'a Expr> {
        self.position_of(names, position).map(|position| &self.arguments[position].value)
    }

    /// Where that argument stands.
    pub fn position_of(&self, names: &[&str], position: usize) -> Option<usize> {
        let is_named = |argument: &Argument| argument.name.is_some_and(|name| names.contains(&name.as_str()));
        let is_positional =
            self.arguments.get(position).is_some_and(|argument| argument.name.is_none() && !argument.trailing);
        self.arguments.iter().position(is_named).or(is_positional.then_some(position))
    }

    pub fn last_argument(&self) -> Option<&'a Expr> {
        self.arguments.last().map(|argument| &argument.value)
    }
}

/// An argument of a call in code, or of a superclass's constructor in a header.
pub(super) trait AnyArgument {
    fn name(&self) -> Option<Name>;
    fn is_trailing(&self) -> bool;
}

impl AnyArgument for Argument {
    fn name(&self) -> Option<Name> {
        self.name
    }

    fn is_trailing(&self) -> bool {
        self.trailing
    }
}

impl AnyArgument for HeaderArgument {
    fn name(&self) -> Option<Name> {
        self.name
    }

    fn is_trailing(&self) -> bool {
        false
    }
}

/// Whether a model's parameter stands for all those that it leaves out.
pub(super) fn is_unlisted(parameter: &Parameter) -> bool {
    parameter.vararg && parameter.name == name!(UNLISTED)
}

/// The index of the parameter that each argument fills, if the call fits.
pub(super) fn match_arguments(
    arguments: &[impl AnyArgument],
    parameters: &[Parameter],
    all_optional: bool,
) -> Option<Vec<usize>> {
    let mut filled = Vec::with_capacity(arguments.len());
    let mut next = 0;
    for argument in arguments {
        let index = match argument.name() {
            Some(name) => parameters.iter().position(|parameter| parameter.name == name || is_unlisted(parameter))?,
            None if argument.is_trailing() => parameters.len().checked_sub(1)?,
            None => next,
        };
        let is_vararg = parameters.get(index)?.vararg;
        if !is_vararg && filled.contains(&index) {
            return None;
        }
        next = index + usize::from(!is_vararg);
        filled.push(index);
    }
    let is_met = |(index, parameter): (usize, &Parameter)| {
        parameter.default.is_some() || parameter.vararg || filled.contains(&index)
    };
    (all_optional || parameters.iter().enumerate().all(is_met)).then_some(filled)
}

impl<'a, D: Domain<'a>> Interpreter<'a, D> {
    /// A type argument that the call states. `_` states none: it leaves the type to be inferred.
    pub fn type_argument(&mut self, site: &CallSite<'a, '_>, index: usize) -> Option<Type<'a>> {
        let written = site.type_arguments.get(index).filter(|written| written_name(written) != "_")?;
        Some(self.resolver.resolve_type(written, site.env))
    }

    pub(super) fn type_arguments(&mut self, site: &CallSite<'a, '_>) -> Vec<Type<'a>> {
        (0..site.type_arguments.len()).map(|at| self.type_argument(site, at).unwrap_or(Type::UNRESOLVED)).collect()
    }

    /// Evaluates an argument. A lambda takes the function's name as its label.
    pub fn argument_value(
        &mut self,
        site: &CallSite<'a, '_>,
        argument: &'a Expr,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        match &argument.kind {
            ExprKind::Lambda(lambda) => {
                closures::make_closure(self, lambda, argument.span, site.env, expected, Some(site.label))
            }
            _ => self.evaluate(argument, site.env, expected),
        }
    }

    /// Evaluates every argument with no type expected.
    pub fn argument_values(&mut self, site: &CallSite<'a, '_>) -> Vec<Value<'a>> {
        site.arguments.iter().map(|argument| self.argument_value(site, &argument.value, &Expected::default())).collect()
    }
}
