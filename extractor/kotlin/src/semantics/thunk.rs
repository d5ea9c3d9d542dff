//! Work that is put off until its value is needed.

use std::cell::RefCell;
use std::rc::Rc;

use super::callee::{Invocation, Receivers};
use super::env::{Env, Expected};
use super::symbol::{DeclarationKey, Symbol};
use super::types::{Type, UnknownReason};
use super::value::{Content, Value};
use crate::syntax::{Code, Expr};

pub struct Thunk<'a>(pub(crate) RefCell<State<'a>>);

pub(crate) enum State<'a> {
    Waiting(Work<'a>),
    /// A value that needs itself finds this.
    Running,
    Done(Value<'a>),
}

pub(crate) enum Work<'a> {
    Expression(&'a Expr, Env<'a>, Expected<'a>),
    Code(Symbol<'a>, &'a Code, Env<'a>, Expected<'a>),
    Property(Symbol<'a>, Receivers<'a>),
    Call(Invocation<'a>),
    /// The value of a variable that is delegated to this one.
    Delegate(Value<'a>),
    /// Only the type of this value.
    Forget(Value<'a>),
}

impl Work<'_> {
    /// Those of one name may seem to lead to one another, where a library's member is meant.
    pub(crate) fn property_with_receiver(&self) -> Option<DeclarationKey> {
        match self {
            Self::Property(property, receivers) => receivers.extension.is_some().then(|| property.key()),
            _ => None,
        }
    }
}

/// `declared` is the type, if it is known without the work.
pub(crate) fn thunk<'a>(work: Work<'a>, declared: Option<Type<'a>>) -> Value<'a> {
    let content = Content::Thunk(Rc::new(Thunk(RefCell::new(State::Waiting(work)))));
    Value { ty: declared.unwrap_or(Type::Unknown(UnknownReason::Pending)), content }
}
