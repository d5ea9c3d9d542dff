//! What a random program means, apart from how it is spelled.

use std::fmt;

pub const VALUES: usize = 3;
pub const PROPERTIES: [&str; 2] = ["shop.name", "shop.host"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Part(usize),
    /// An interface, numbered as the first part that implements it.
    Role(usize),
    /// A class with no definition, which is passed, declared or a scope's source.
    Value(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Qualifier {
    Red,
    Blue,
    Marker,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub class: Type,
    pub qualifier: Option<Qualifier>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Get,
    OrNull,
    Lazy,
    All,
}

#[derive(Clone)]
pub struct Lookup {
    pub key: Key,
    pub way: Way,
    pub passes: Vec<Type>,
}

/// A constructor's parameter, and where its argument comes from.
#[derive(Clone)]
pub enum Need {
    Lookup(Lookup),
    Parameter(Type),
    Property(&'static str),
}

pub struct Part {
    pub needs: Vec<Need>,
    pub role: Option<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    Itself,
    /// `single<Role> { Part() }`.
    RoleOnly,
    Bound,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub part: usize,
    pub module: usize,
    pub scope: Option<usize>,
    pub cached: bool,
    pub eager: bool,
    pub qualifier: Option<Qualifier>,
    pub exposure: Exposure,
}

pub struct Scope {
    pub source: Option<Type>,
    pub declared: Option<Type>,
    pub link: Option<usize>,
}

pub struct Request {
    pub scope: Option<usize>,
    pub lookup: Lookup,
}

#[derive(Default)]
pub struct Program {
    pub parts: Vec<Part>,
    pub definitions: Vec<Definition>,
    /// For each module, the earlier modules that it includes.
    pub includes: Vec<Vec<usize>>,
    /// The arguments of each `modules(…)` call.
    pub loads: Vec<Vec<usize>>,
    pub strict: bool,
    pub scopes: Vec<Scope>,
    pub properties: Vec<&'static str>,
    pub requests: Vec<Request>,
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Part(number) => write!(formatter, "Part{number}"),
            Self::Role(number) => write!(formatter, "Role{number}"),
            Self::Value(number) => write!(formatter, "Value{number}"),
        }
    }
}

impl Lookup {
    /// The Kotlin type of its result.
    pub fn result_type(&self) -> String {
        let class = self.key.class;
        match self.way {
            Way::Get => class.to_string(),
            Way::OrNull => format!("{class}?"),
            Way::Lazy => format!("Lazy<{class}>"),
            Way::All => format!("List<{class}>"),
        }
    }
}

impl Need {
    pub fn kotlin_type(&self) -> String {
        match self {
            Self::Lookup(lookup) => lookup.result_type(),
            Self::Parameter(class) => class.to_string(),
            Self::Property(_) => "String".into(),
        }
    }
}

impl Program {
    /// The type that a definition is declared with.
    pub fn primary_type(&self, definition: &Definition) -> Type {
        let role = self.parts[definition.part].role.filter(|_| definition.exposure == Exposure::RoleOnly);
        role.unwrap_or(Type::Part(definition.part))
    }

    pub fn bound_type(&self, definition: &Definition) -> Option<Type> {
        self.parts[definition.part].role.filter(|_| definition.exposure == Exposure::Bound)
    }
}
