//! A function or constructor to call, and a call with its arguments evaluated.

use super::env::{Expected, Location};
use super::symbol::Symbol;
use super::types::Type;
use super::value::Value;
use crate::Name;
use crate::syntax::{DeclarationKind, Modifiers, Parameter};

/// A call with its arguments evaluated.
pub struct Invocation<'a> {
    pub callee: Callee<'a>,
    /// By parameter, and then by context parameter. `None` leaves the default.
    pub(crate) arguments: Vec<Option<Value<'a>>>,
    pub(crate) from: Option<Location<'a>>,
    pub(crate) expected: Expected<'a>,
    /// `super.f()`, which no override replaces.
    pub(crate) is_direct: bool,
}

impl<'a> Invocation<'a> {
    pub fn inputs(&self) -> impl Iterator<Item = &Value<'a>> {
        self.callee.receivers.extension.iter().chain(self.arguments.iter().flatten())
    }
}

/// The object that an imported member belongs to.
pub(crate) fn owner_object<'a>(member: &Symbol<'a>) -> Option<Value<'a>> {
    member.parent().filter(|_| !member.has(Modifiers::STATIC)).map(Value::singleton)
}

/// What a call binds besides its parameters.
#[derive(Clone, Default)]
pub struct Receivers<'a> {
    pub dispatch: Option<Value<'a>>,
    pub extension: Option<Value<'a>>,
    pub bindings: Vec<(Name, Type<'a>)>,
}

#[derive(Clone)]
pub struct Callee<'a> {
    /// A function, a constructor, or a class that declares no constructor.
    pub symbol: Symbol<'a>,
    pub receivers: Receivers<'a>,
    /// The type that a constructor makes.
    pub constructs: Option<Type<'a>>,
}

impl<'a> Callee<'a> {
    pub fn function(symbol: &Symbol<'a>) -> Self {
        let receivers = Receivers { dispatch: owner_object(symbol), ..Receivers::default() };
        Self { symbol: symbol.clone(), receivers, constructs: None }
    }

    pub fn parameters(&self) -> &'a [Parameter] {
        &self.symbol.declaration().parameters
    }

    /// The simple name of the function, or of the constructor's class.
    pub fn display_name(&self) -> Name {
        self.named().name()
    }

    /// The function, or the constructor's class.
    pub fn named(&self) -> &Symbol<'a> {
        self.symbol.parent().filter(|_| self.symbol.kind() == DeclarationKind::Constructor).unwrap_or(&self.symbol)
    }
}
