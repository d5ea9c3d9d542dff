//! What is in scope at a point in the code.

use std::cell::RefCell;
use std::rc::Rc;

use super::symbol::Symbol;
use super::types::Type;
use super::value::{DomainValue, Value};
use crate::Name;
use crate::index::{File, Place};
use crate::syntax::{Declaration, Span};

#[derive(Clone)]
pub struct Env<'a>(Rc<Node<'a>>);

struct Node<'a> {
    binding: Binding<'a>,
    outer: Option<Env<'a>>,
    frame: Rc<Frame<'a>>,
}

pub enum Binding<'a> {
    File,
    /// The nested classes, companion and static members of an enclosing class.
    Class(Symbol<'a>),
    /// An implicit receiver, with the label of its `this@…`.
    Receiver(Option<Name>, Value<'a>),
    Local(Name, RefCell<Value<'a>>),
    TypeArgument(Name, Type<'a>),
    Declared(&'a Declaration),
}

/// Why a declaration's code is being evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To record what it says, once, with nothing known of its caller.
    Walk,
    /// For one caller, or as an entry point.
    Run,
}

/// One evaluation of one declaration's code.
pub struct Frame<'a> {
    pub symbol: Symbol<'a>,
    pub purpose: Purpose,
    /// The walked declaration that call sites here belong to. `None` if another walk records them.
    pub caller: Option<Symbol<'a>>,
    /// A helper or a wrapper, whose effects belong to the code that calls it.
    pub acts_for_caller: bool,
    /// The call of a wrapper, where what it does is reported.
    pub stand_in: Option<Location<'a>>,
    /// The call that led here. A property's initial value has none, since it is computed once.
    pub called_from: Option<Location<'a>>,
    /// The offsets of the words that may concern the domain. Statements without one are skipped.
    pub triggers: Option<Vec<u32>>,
}

impl<'a> Frame<'a> {
    /// A frame that records no call site.
    pub fn inert(symbol: &Symbol<'a>) -> Self {
        Self {
            symbol: symbol.clone(),
            purpose: Purpose::Run,
            caller: None,
            acts_for_caller: false,
            stand_in: None,
            called_from: None,
            triggers: None,
        }
    }

    pub fn skips(&self, span: Span) -> bool {
        self.triggers.as_ref().is_some_and(|offsets| {
            offsets.get(offsets.partition_point(|&offset| offset < span.start)).is_none_or(|&next| next >= span.end)
        })
    }
}

/// A piece of code under evaluation, which begins with a word.
#[derive(Clone)]
pub struct Location<'a> {
    pub env: Env<'a>,
    pub span: Span,
}

impl Location<'_> {
    pub fn place(&self) -> Place {
        self.env.file().place(self.span)
    }

    /// Where to report what happens here.
    pub fn reported(&self) -> Self {
        self.env.frame().stand_in.as_ref().unwrap_or(self).clone()
    }
}

/// What the code around an expression wants of it.
#[derive(Clone, Default)]
pub struct Expected<'a> {
    pub ty: Option<Type<'a>>,
    pub parameter: Option<FilledParameter>,
}

impl<'a> Expected<'a> {
    pub fn of(ty: Option<Type<'a>>) -> Self {
        Self { ty, parameter: None }
    }

    pub fn map(&self, change: impl FnOnce(&Type<'a>) -> Option<Type<'a>>) -> Self {
        Self { ty: self.ty.as_ref().and_then(change), parameter: self.parameter }
    }

    /// The same, with this type if none is known.
    pub fn or(&self, fallback: &Type<'a>) -> Self {
        Self { ty: Some(self.known().unwrap_or(fallback).clone()), parameter: self.parameter }
    }

    /// What is wanted of the element of a `Lazy` or a collection. What is unknown stays so for the same reason.
    pub fn element(&self) -> Self {
        self.map(|ty| if ty.is_known() { ty.argument(0) } else { Some(ty.clone()) })
    }

    pub fn known(&self) -> Option<&Type<'a>> {
        self.ty.as_ref().filter(|ty| ty.is_known())
    }
}

impl<'a> Env<'a> {
    pub fn root(frame: Frame<'a>) -> Self {
        Self(Rc::new(Node { binding: Binding::File, outer: None, frame: Rc::new(frame) }))
    }

    pub fn with(&self, binding: Binding<'a>) -> Self {
        Self(Rc::new(Node { binding, outer: Some(self.clone()), frame: self.0.frame.clone() }))
    }

    pub fn with_local(&self, name: Name, value: Value<'a>) -> Self {
        self.with(Binding::Local(name, RefCell::new(value)))
    }

    pub fn frame(&self) -> &Frame<'a> {
        &self.0.frame
    }

    pub fn file(&self) -> &'a File {
        self.frame().symbol.file()
    }

    pub fn at(&self, span: Span) -> Location<'a> {
        Location { env: self.clone(), span }
    }

    pub fn binding(&self) -> &Binding<'a> {
        &self.0.binding
    }

    /// This scope and those around it, innermost first.
    pub fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |env| env.0.outer.as_ref())
    }

    pub fn receivers(&self) -> impl Iterator<Item = &Value<'a>> {
        self.levels().filter_map(|level| match level.binding() {
            Binding::Receiver(_, value) => Some(value),
            _ => None,
        })
    }

    /// The domain's objects among the receivers, and then among those of the callers that this code acts for.
    pub fn domain_receivers(&self) -> impl Iterator<Item = &dyn DomainValue> {
        let scopes = std::iter::successors(Some(self), |env| {
            env.frame().called_from.as_ref().filter(|_| env.frame().acts_for_caller).map(|call| &call.env)
        });
        scopes.flat_map(Self::receivers).filter_map(Value::as_domain)
    }

    pub fn local(&self, wanted: Name) -> Option<&RefCell<Value<'a>>> {
        self.levels().find_map(|level| match level.binding() {
            Binding::Local(name, value) if *name == wanted => Some(value),
            _ => None,
        })
    }
}

/// The parameter that an argument fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilledParameter {
    pub name: Name,
    /// The simple name of its class or function.
    pub owner: Name,
    pub place: Place,
}
