//! What a program declares: relations, their columns and their attributes.

use smol_str::SmolStr;

use crate::{Attribute, Span};

/// A relation of one [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelationId(pub(crate) u32);

impl RelationId {
    /// Relations are numbered from 0, in the order of their declarations.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    /// The name in the `.decl`.
    pub span: Span,
    /// The `///` lines before the declaration, without their slashes.
    pub doc: String,
    pub attributes: Vec<Attribute>,
    pub columns: Vec<Column>,
    /// Whether `.input` names it, so that the caller supplies its rows.
    pub is_input: bool,
    pub origin: Origin,
}

/// How a relation came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Declared,
    /// Declared as the transitive closure of these edges. As an output it has all pairs.
    Closure(RelationId),
    /// The part of this closure that one atom reads.
    Walk(RelationId),
    /// The nodes from which a walk starts.
    Seeds,
    Goal,
}

impl Relation {
    /// Whether it is marked `@public`, and so meant for every source.
    pub fn is_public(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == "public")
    }

    /// The position of the column with this name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub span: Span,
    pub kind: ColumnType,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Number,
    Symbol,
    /// A type declared by `.type`.
    Subtype(SmolStr),
}

impl ColumnType {
    /// The type as a program spells it.
    pub fn name(&self) -> &str {
        match self {
            Self::Number => "number",
            Self::Symbol => "symbol",
            Self::Subtype(name) => name,
        }
    }
}

/// A `.type Name <: Parent`.
#[derive(Clone, Debug)]
pub struct Subtype {
    pub name: String,
    /// `symbol`, or another declared type.
    pub parent: String,
    pub span: Span,
    pub doc: String,
}
