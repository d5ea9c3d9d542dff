//! The current rows of one input or output.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::record::Diff;
use crate::{MAX_COLUMNS, Row, Value};

#[derive(Default)]
pub struct Table {
    counts: FxHashMap<Row, Diff>,
    /// For each column that was asked for, the rows by their value in it.
    indexes: [OnceLock<BTreeSet<(Value, Row)>>; MAX_COLUMNS],
}

impl Table {
    /// Changes a row's count, and tells whether that added or removed the row.
    pub fn update(&mut self, row: Row, diff: Diff) -> bool {
        match self.counts.entry(row) {
            Entry::Vacant(entry) => _ = entry.insert(diff),
            Entry::Occupied(entry) if *entry.get() == -diff => _ = entry.remove(),
            Entry::Occupied(mut entry) => {
                *entry.get_mut() += diff;
                return false;
            }
        }
        for (index, &value) in self.indexes.iter_mut().zip(row.iter()) {
            if let Some(index) = index.get_mut() {
                if diff > 0 {
                    index.insert((value, row))
                } else {
                    index.remove(&(value, row))
                };
            }
        }
        true
    }

    /// Growing step by step would hash a large first commit several times.
    pub fn reserve(&mut self, rows: usize) {
        self.counts.reserve(rows.saturating_sub(self.counts.len()));
    }

    pub fn contains(&self, row: &Row) -> bool {
        self.counts.contains_key(row)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.counts.keys()
    }

    /// How often each row was inserted.
    pub fn counts(&self) -> impl Iterator<Item = (&Row, Diff)> {
        self.counts.iter().map(|(row, &count)| (row, count))
    }

    pub fn rows_where(&self, column: usize, value: Value) -> impl Iterator<Item = &Row> {
        let index = self.indexes[column].get_or_init(|| self.rows().map(|row| (row[column], *row)).collect());
        index.range((value, Row::default())..).take_while(move |entry| entry.0 == value).map(|entry| &entry.1)
    }
}
