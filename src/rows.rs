//! A struct for each built-in relation, generated from its `.decl`, and the [`Database`] that reads them.
//!
//! `db.why_override().with_key(key).filter(|row| row.loser == definition)`

#![allow(clippy::empty_docs, reason = "a relation with a message needs no comment")]

use std::marker::PhantomData;

use datalog::{Engine, RelationId, Row, Value};
use extractor::{Column, Name};

/// Begins the id of something that a whole file declares, such as a program or an included project.
const FILE_PREFIX: &str = "file:";

pub fn file_id(path: &str) -> Name {
    Name::new(&format!("{FILE_PREFIX}{path}"))
}

/// The path in an id that [`file_id`] made.
pub fn declaring_file(id: Name) -> std::option::Option<&'static str> {
    id.as_str().strip_prefix(FILE_PREFIX)
}

/// A row of one relation, with a field for each column.
pub trait TypedRow: Copy + 'static {
    const RELATION: Relation;

    fn decode(row: &Row) -> Self;
    fn encode(self) -> Row;
}

/// Has a method for each relation. Reading a derived relation that the analysis was not asked for panics.
#[derive(Clone, Copy)]
pub struct Database<'a> {
    engine: &'a Engine,
    /// In the order of [`Relation::ALL`].
    ids: &'a [RelationId],
}

impl<'a> Database<'a> {
    pub fn new(engine: &'a Engine, ids: &'a [RelationId]) -> Self {
        Self { engine, ids }
    }

    pub fn table<R: TypedRow>(self) -> Table<'a, R> {
        Table { engine: self.engine, id: self.ids[R::RELATION as usize], row: PhantomData }
    }
}

/// The rows of one relation, in no particular order. `with_COLUMN(value)` selects some of them through an index.
#[derive(Clone, Copy)]
pub struct Table<'a, R> {
    engine: &'a Engine,
    id: RelationId,
    row: PhantomData<R>,
}

impl<'a, R: TypedRow> Table<'a, R> {
    pub fn iter(self) -> impl Iterator<Item = R> + use<'a, R> {
        self.engine.rows(self.id).map(R::decode)
    }

    pub fn count(self) -> usize {
        self.engine.rows(self.id).len()
    }

    pub fn contains(self, row: R) -> bool {
        self.engine.contains(self.id, &row.encode())
    }

    /// For the engine's untyped methods, such as `prove`.
    pub fn id(self) -> RelationId {
        self.id
    }

    fn select(self, column: usize, value: Value) -> impl Iterator<Item = R> + use<'a, R> {
        self.engine.rows_where(self.id, column, value).map(R::decode)
    }
}

macro_rules! relations {
    ($(#[$doc:meta] $row:ident $function:ident $name:literal {
        $($index:literal $column:ident $selector:ident: $kind:ty,)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Relation {
            $($row,)*
        }

        impl Relation {
            /// In the order of their discriminants.
            pub const ALL: &[Relation] = &[$(Relation::$row,)*];

            pub const fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }

        impl<'a> Database<'a> {
            $(
                #[$doc]
                #[inline]
                pub fn $function(self) -> Table<'a, $row> {
                    self.table()
                }
            )*
        }

        $(
            #[$doc]
            #[derive(Clone, Copy)]
            pub struct $row {
                $(pub $column: $kind,)*
            }

            // Inline functions are compiled only where they are used, and most of these never are.
            impl TypedRow for $row {
                const RELATION: Relation = Relation::$row;

                #[inline]
                fn decode(row: &Row) -> Self {
                    Self { $($column: Column::decode(row[$index]),)* }
                }

                #[inline]
                fn encode(self) -> Row {
                    Row::new(&[$(self.$column.encode()),*])
                }
            }

            impl<'a> Table<'a, $row> {
                $(
                    #[inline]
                    pub fn $selector(self, value: $kind) -> impl Iterator<Item = $row> + use<'a> {
                        self.select($index, value.encode())
                    }
                )*
            }
        )*
    };
}

include!(concat!(env!("OUT_DIR"), "/rows.rs"));
