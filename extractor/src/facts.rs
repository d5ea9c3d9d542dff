//! What the extractor says about a repository. The rows are generated from the declarations in `rules/schema/`.

use crate::{FilledParameter, Name, Place};

/// A struct for each relation, with a field for each column, and the schema's constants.
pub mod rows {
    use super::{Column, Fact};
    use crate::Name;

    macro_rules! relations {
        ($(#[$doc:meta] $row:ident $_function:ident $name:literal {
            $($_index:literal $column:ident $_selector:ident: $kind:ty,)*
        })*) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub enum Relation {
                $($row,)*
            }

            impl Relation {
                /// In the order of their discriminants.
                pub const ALL: &[Relation] = &[$(Relation::$row,)*];

                pub fn name(self) -> &'static str {
                    match self {
                        $(Relation::$row => $name,)*
                    }
                }
            }

            $(
                #[$doc]
                pub struct $row {
                    $(pub $column: $kind,)*
                }

                impl From<$row> for Fact {
                    fn from(row: $row) -> Self {
                        Self::new(Relation::$row, [$(row.$column.encode()),*])
                    }
                }
            )*
        };
    }

    include!(concat!(env!("OUT_DIR"), "/rows.rs"));
}

pub use rows::Relation;

const MAX_COLUMNS: usize = 4;

/// One row. A symbol is a [`Name::number`], and a number the bits of an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact {
    pub relation: Relation,
    arity: u8,
    columns: [u32; MAX_COLUMNS],
}

impl Fact {
    pub fn new<const N: usize>(relation: Relation, values: [u32; N]) -> Self {
        const { assert!(N <= MAX_COLUMNS, "a relation of the schema has too many columns") };
        let mut columns = [0; MAX_COLUMNS];
        columns[..N].copy_from_slice(&values);
        Self { relation, arity: N as u8, columns }
    }

    pub fn columns(&self) -> &[u32] {
        &self.columns[..usize::from(self.arity)]
    }
}

/// What can stand in a fact's column.
pub trait Column {
    fn encode(self) -> u32;
    fn decode(value: u32) -> Self;
}

impl Column for Name {
    fn encode(self) -> u32 {
        self.number()
    }

    fn decode(value: u32) -> Self {
        Self::from_number(value)
    }
}

impl Column for i32 {
    fn encode(self) -> u32 {
        self as u32
    }

    fn decode(value: u32) -> Self {
        value as i32
    }
}

/// `fact!(Defines { definition: id, key })`.
#[macro_export]
macro_rules! fact {
    ($relation:ident { $($columns:tt)* }) => {
        $crate::Fact::from($crate::rows::$relation { $($columns)* })
    };
}

/// A fact that is added (`1`) or taken back (`-1`). Several files may state one fact, so changes are counted.
pub type FactChange = (Fact, i8);

/// What an id in the facts is to a reader. Places stay out of the facts so that moving code changes none.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub id: Name,
    pub place: Place,
    /// A definition's or a lookup's simple type, a caller's or a module's Kotlin name, or what is wrong with a hole.
    pub label: Name,
    /// The parameter that a lookup fills.
    pub parameter: Option<FilledParameter>,
}
