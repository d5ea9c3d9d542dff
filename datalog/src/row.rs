//! Values and rows, as callers see them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use lasso::{Key, Spur, ThreadedRodeo};

/// The most columns that a relation may have.
pub const MAX_COLUMNS: usize = 8;

/// One cell: a symbol's number from [`Symbols`], or an `i32` cast with `as`. The column's type tells which.
pub type Value = u32;

/// The caller's table of interned text. Equal texts must get equal numbers.
pub trait Symbols: Send + Sync + 'static {
    fn intern(&self, text: &str) -> Value;
    fn resolve(&self, symbol: Value) -> &str;
}

/// [`Symbols`] for a caller that has no table of its own.
#[derive(Default)]
pub struct SymbolTable(ThreadedRodeo);

impl Symbols for SymbolTable {
    fn intern(&self, text: &str) -> Value {
        self.0.get_or_intern(text).into_usize() as Value
    }

    fn resolve(&self, symbol: Value) -> &str {
        self.0.resolve(&Spur::try_from_usize(symbol as usize).expect("the symbol came from this table"))
    }
}

/// The values of one fact. Rows are ordered by their numbers, not by their text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    values: [Value; MAX_COLUMNS],
    length: u8,
}

impl Row {
    /// # Panics
    /// If there are more than [`MAX_COLUMNS`] values.
    pub fn new(values: &[Value]) -> Self {
        assert!(values.len() <= MAX_COLUMNS);
        Self { values: std::array::from_fn(|at| values.get(at).copied().unwrap_or(0)), length: values.len() as u8 }
    }
}

impl FromIterator<Value> for Row {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut row = Self::default();
        for value in values {
            row.values[usize::from(row.length)] = value;
            row.length += 1;
        }
        row
    }
}

impl Deref for Row {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values[..usize::from(self.length)]
    }
}

impl Hash for Row {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|&value| state.write_u32(value));
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, formatter)
    }
}
