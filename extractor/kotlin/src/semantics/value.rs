//! What the interpreter knows of an expression.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::env::{Env, Location};
use super::execution::{Condition, Execution};
use super::symbol::Symbol;
use super::thunk::Thunk;
use super::types::{Type, UnknownReason};
use crate::syntax::{Lambda, Span};
use crate::{Name, name};

#[derive(Clone)]
pub struct Value<'a> {
    pub ty: Type<'a>,
    pub content: Content<'a>,
}

#[derive(Clone)]
pub enum Content<'a> {
    /// Comes from the repository's code in a way that is not followed.
    Opaque,
    /// Made by a library.
    Library,
    /// Comes from code outside the sources, such as generated code.
    Undeclared,
    /// Supplied by the framework, and so not built from what the code has at hand.
    Injected,
    Null,
    Boolean(bool),
    /// A string, or the text of a number.
    Text(Rc<str>),
    /// `A::class` or `A::class.java`.
    ClassOf(Type<'a>),
    /// The name of a class, used to get at what is nested in it.
    Static(Type<'a>),
    Package(Name),
    Object(Rc<Object<'a>>),
    List(Rc<RefCell<Vec<Item<'a>>>>),
    Pair(Rc<(Value<'a>, Value<'a>)>),
    /// A `Lazy` or a `Result` of this value.
    Boxed(Rc<Value<'a>>),
    Closure(Rc<Closure<'a>>),
    Reference(Rc<Reference<'a>>),
    /// Computed only if something needs it.
    Thunk(Rc<Thunk<'a>>),
    /// One of these, by a condition.
    Either(Rc<[(Value<'a>, Condition)]>),
    /// An object of the framework, which only the domain understands.
    Domain(Rc<dyn DomainValue>),
}

#[derive(Clone)]
pub struct Item<'a> {
    pub value: Value<'a>,
    /// It may be absent from the list, or stand for any number of elements.
    pub conditional: bool,
    pub condition: Condition,
}

pub struct Object<'a> {
    pub class: Symbol<'a>,
    /// The primary constructor's arguments, if the object is known to be of this very class.
    pub arguments: Option<Vec<Option<Value<'a>>>>,
}

pub struct Closure<'a> {
    pub lambda: &'a Lambda,
    pub span: Span,
    pub env: Env<'a>,
    /// Its own label, or the name of the function that it is passed to.
    pub label: Option<Name>,
    /// The function type that it is given as.
    pub declared: Option<Type<'a>>,
    pub execution: Execution,
    pub called: Cell<bool>,
    /// How many calls of it are under way.
    pub running: Cell<usize>,
    /// The uncalled lambda that was being walked when this one was made.
    pub maker: Option<Rc<Closure<'a>>>,
}

/// `::name` or `receiver::name`.
pub struct Reference<'a> {
    pub receiver: Option<Value<'a>>,
    pub name: Name,
    pub location: Location<'a>,
}

impl<'a> Value<'a> {
    pub const UNRESOLVED: Self = Self { ty: Type::UNRESOLVED, content: Content::Opaque };

    /// What generated or unreadable code gives.
    pub const UNDECLARED: Self = Self { ty: Type::UNRESOLVED, content: Content::Undeclared };

    pub fn opaque(ty: Type<'a>) -> Self {
        Self { ty, content: Content::Opaque }
    }

    pub fn from_library(ty: Type<'a>) -> Self {
        Self { ty, content: Content::Library }
    }

    pub fn unit() -> Self {
        Self::opaque(Type::named(name!("kotlin.Unit")))
    }

    /// The value of code that does not complete.
    pub fn nothing() -> Self {
        Self::opaque(Type::named(name!("kotlin.Nothing")))
    }

    pub fn null() -> Self {
        Self { content: Content::Null, ..Self::nothing() }
    }

    pub fn boolean(known: Option<bool>) -> Self {
        Self { ty: Type::named(name!("kotlin.Boolean")), content: known.map_or(Content::Opaque, Content::Boolean) }
    }

    pub fn text(known: Option<&str>) -> Self {
        let content = known.map_or(Content::Opaque, |text| Content::Text(text.into()));
        Self { ty: Type::named(name!("kotlin.String")), content }
    }

    pub fn list(ty: Type<'a>, items: Vec<Item<'a>>) -> Self {
        Self { ty, content: Content::List(Rc::new(RefCell::new(items))) }
    }

    pub fn object(class: &Symbol<'a>, arguments: Option<Vec<Option<Self>>>) -> Self {
        Self { ty: Type::of(class), content: Content::Object(Rc::new(Object { class: class.clone(), arguments })) }
    }

    /// The one instance of an `object` or an enum entry.
    pub fn singleton(class: &Symbol<'a>) -> Self {
        Self::object(class, Some(Vec::new()))
    }

    /// One of several values. Those of code that does not complete are left out.
    pub fn either(values: Vec<Self>) -> Self {
        Self::by_condition(values.into_iter().map(|value| (value, Condition::default())).collect())
    }

    /// The same, with the condition under which it is each.
    pub(crate) fn by_condition(mut values: Vec<(Self, Condition)>) -> Self {
        values.retain(|(value, _)| !value.diverges());
        match values.len() {
            0 => Self::nothing(),
            1 => values.remove(0).0,
            _ => Self { ty: Type::Unknown(UnknownReason::Pending), content: Content::Either(values.into()) },
        }
    }

    pub fn or_null(self) -> Self {
        let ty = Some(self.ty.clone()).filter(Type::is_known);
        Self::either(vec![self, Self::null()]).typed(ty)
    }

    /// The same value under a declared type, if there is one.
    pub fn typed(self, declared: Option<Type<'a>>) -> Self {
        Self { ty: declared.unwrap_or(self.ty), content: self.content }
    }

    pub fn diverges(&self) -> bool {
        matches!(self.content, Content::Opaque) && self.ty.is(name!("kotlin.Nothing"))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub fn as_domain(&self) -> Option<&dyn DomainValue> {
        match &self.content {
            Content::Domain(value) => Some(&**value),
            _ => None,
        }
    }

    /// A value that is as little known as this one, and for the same reason.
    pub fn derived(&self, ty: Type<'a>) -> Self {
        let keeps_reason = matches!(self.content, Content::Library | Content::Undeclared);
        Self { ty, content: if keeps_reason { self.content.clone() } else { Content::Opaque } }
    }
}

impl<'a> Item<'a> {
    pub fn certain(value: Value<'a>) -> Self {
        Self { value, conditional: false, condition: Condition::default() }
    }

    pub fn uncertain(value: Value<'a>) -> Self {
        Self { conditional: true, ..Self::certain(value) }
    }
}

impl Content<'_> {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// What the interpreter asks of an object of the framework. The domain gets its own type back by downcasting.
pub trait DomainValue: std::any::Any {
    /// What `toString()` gives, if that is known.
    fn text(&self) -> Option<Name>;

    /// Whether calls on it add to what is being recorded, so that no statement may be skipped while it is a receiver.
    fn is_builder(&self) -> bool;

    /// Whether the type of a lambda's result matters while this is the lambda's receiver.
    fn wants_result(&self) -> bool;
}
