//! The values that scripts compute with, and the memory that holds them.

use smallvec::SmallVec;

use super::catalog::Catalog;
use super::place::Place;
use crate::Name;
use crate::build::script::{Action, Class, Function};

/// Stands in a text for a part that could not be read.
pub const HOLE: char = '\u{fffd}';
const MAX_TEXT: usize = 512;
pub const MAX_ITEMS: usize = 20_000;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Unknown,
    Null,
    Bool(bool),
    /// Also a number, and a file, for which a leading `/` stands for the root.
    Text(&'a str),
    List(Items),
    Map(Items),
    /// An instance, or a class with its static members. The items are the fields that have been read so far.
    Object(&'a Class<'a>, Items),
    Closure(&'a Function<'a>, Scope),
    Place(Place<'a>),
    Catalog(&'a Catalog),
    /// The accessor of a catalog entry that is outside the sources.
    Alias(&'a str),
    /// A project by its path or accessor.
    Project(&'a str),
}

impl<'a> Value<'a> {
    pub fn computed(text: &str) -> Self {
        if text.len() > MAX_TEXT { Self::Unknown } else { Self::Text(keep(text)) }
    }

    /// Its text, perhaps with holes.
    pub fn partial_text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Bool(truth) => Some(if truth { "true" } else { "false" }),
            Self::Catalog(node) => node.entries.first().map(String::as_str),
            Self::Place(place) => place.element_name(),
            _ => None,
        }
    }

    pub fn text(self) -> Option<&'a str> {
        self.partial_text().filter(|text| !text.contains(HOLE))
    }

    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(truth),
            Self::Null => Some(false),
            _ => None,
        }
    }

    pub fn equals(self, other: Self) -> Option<bool> {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::Null, Self::Null) => Some(true),
            (Self::Null, _) | (_, Self::Null) => Some(false),
            (Self::Object(_, left), Self::Object(_, right)) => Some(left == right),
            _ => Some(self.text()? == other.text()?),
        }
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }
}

/// Interns a computed text, so that values stay `Copy`.
pub fn keep(text: &str) -> &'static str {
    Name::new(text).as_str()
}

/// A value with its key or parameter name, which is empty if it has none.
pub type Item<'a> = (&'a str, Value<'a>);

/// A step of a chain, with its arguments evaluated.
pub struct Message<'a> {
    pub name: &'a str,
    pub action: Action,
    pub type_argument: &'a str,
    pub arguments: SmallVec<[Item<'a>; 2]>,
}

impl<'a> Message<'a> {
    pub fn new(name: &'a str, action: Action, values: &[Value<'a>]) -> Self {
        Self { name, action, type_argument: "", arguments: values.iter().map(|&value| ("", value)).collect() }
    }

    pub fn argument(&self, index: usize) -> Value<'a> {
        self.arguments.get(index).map_or(Value::Unknown, |(_, value)| *value)
    }

    pub fn named(&self, name: &str) -> Option<Value<'a>> {
        self.arguments.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn text(&self) -> Option<&'a str> {
        self.argument(0).text()
    }

    pub fn block(&self) -> Option<Value<'a>> {
        self.arguments.last().map(|(_, value)| *value).filter(|value| matches!(value, Value::Closure(..)))
    }

    /// The arguments before the block.
    pub fn values(&self) -> &[Item<'a>] {
        &self.arguments[..self.arguments.len() - usize::from(self.block().is_some())]
    }

    pub fn is_write(&self) -> bool {
        matches!(self.action, Action::Assign | Action::Append)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Items(u32);

/// The innermost visible binding, counted from one.
#[derive(Clone, Copy, Default)]
pub struct Scope(u32);

/// A variable, or under the name `this` an implicit receiver.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
    pub outer: Scope,
}

/// A project starts with a copy of its parent's.
#[derive(Clone)]
pub struct Memory<'a> {
    bindings: Vec<Binding<'a>>,
    collections: Vec<Vec<Item<'a>>>,
}

impl<'a> Memory<'a> {
    /// Gradle's extra properties, and those of `gradle.properties`.
    pub const PROPERTIES: Items = Items(0);
    /// The build logic's objects and constants that have been read so far.
    pub const GLOBALS: Items = Items(1);
    /// The version catalogs by name.
    pub const CATALOGS: Items = Items(2);

    pub fn new() -> Self {
        Self { bindings: Vec::new(), collections: vec![Vec::new(); 3] }
    }

    pub fn bind(&mut self, outer: Scope, name: &'a str, value: Value<'a>) -> Scope {
        self.bindings.push(Binding { name, value, outer });
        Scope(self.bindings.len() as u32)
    }

    pub fn binding(&mut self, scope: Scope) -> Option<&mut Binding<'a>> {
        self.bindings.get_mut(scope.0.checked_sub(1)? as usize)
    }

    pub fn allocate(&mut self, items: Vec<Item<'a>>) -> Items {
        self.collections.push(items);
        Items(self.collections.len() as u32 - 1)
    }

    pub fn items(&self, items: Items) -> &[Item<'a>] {
        &self.collections[items.0 as usize]
    }

    pub fn items_mut(&mut self, items: Items) -> &mut Vec<Item<'a>> {
        &mut self.collections[items.0 as usize]
    }

    pub fn get(&self, items: Items, key: &str) -> Option<Value<'a>> {
        self.items(items).iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    pub fn put(&mut self, items: Items, key: &'a str, value: Value<'a>) {
        let items = self.items_mut(items);
        match items.iter().position(|(name, _)| *name == key) {
            Some(index) => items[index].1 = value,
            None if items.len() < MAX_ITEMS => items.push((key, value)),
            None => {}
        }
    }
}
