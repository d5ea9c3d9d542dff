//! Runs a graph algorithm on each group of edges that a commit changes.

use std::collections::BTreeSet;
use std::collections::btree_set::Range;

use rustc_hash::FxHashMap;

use super::{cycles, preorder};
use crate::dataflow::Changes;
use crate::ir::Algorithm;
use crate::record::{Record, to_record, to_row};
use crate::{MAX_COLUMNS, Row, Symbols, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: Value,
    pub to: Value,
    pub position: i32,
}

/// The edges of one group, and the value that the algorithm last gave each node.
#[derive(Default)]
pub struct Group {
    edges: BTreeSet<Edge>,
    pub labels: FxHashMap<Value, Value>,
}

/// Nodes with their new labels, or with none.
pub type Relabelling = Vec<(Value, Option<Value>)>;

impl Group {
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn edges_from(&self, from: Value) -> Range<'_, Edge> {
        self.edges.range(Edge { from, to: 0, position: i32::MIN }..=Edge { from, to: Value::MAX, position: i32::MAX })
    }
}

pub struct Groups {
    algorithm: Algorithm,
    width: usize,
    groups: FxHashMap<Row, Group>,
}

impl Groups {
    pub fn new(algorithm: Algorithm, width: usize) -> Self {
        Self { algorithm, width, groups: FxHashMap::default() }
    }

    /// The changes must be sorted. Records sort column by column, so that brings each group together.
    pub fn update(&mut self, changes: Changes, symbols: &dyn Symbols, output: &mut Changes) {
        let width = self.width;
        for changes in changes.chunk_by(|a, b| to_row(a.0, width) == to_row(b.0, width)) {
            let key = to_row(changes[0].0, width);
            let group = self.groups.entry(key).or_default();
            let changes: Vec<_> = changes.iter().map(|&(record, diff)| (edge(record, width), diff > 0)).collect();
            for &(edge, is_added) in &changes {
                if is_added {
                    group.edges.insert(edge)
                } else {
                    group.edges.remove(&edge)
                };
            }
            let relabelling = match self.algorithm {
                Algorithm::Cycles => cycles::relabel(group, &changes, symbols),
                Algorithm::Preorder => preorder::relabel(group, key[width - 1], symbols),
            };
            for (node, new) in relabelling {
                let old =
                    if let Some(label) = new { group.labels.insert(node, label) } else { group.labels.remove(&node) };
                for (label, diff) in [(old, -1), (new, 1)] {
                    if let Some(label) = label.filter(|_| old != new) {
                        output.push((to_record(&key.iter().copied().chain([node, label]).collect::<Row>()), diff));
                    }
                }
            }
            if group.is_empty() {
                self.groups.remove(&key);
            }
        }
    }
}

fn edge(record: Record, group_width: usize) -> Edge {
    let row = to_row(record, MAX_COLUMNS);
    Edge {
        from: row[group_width],
        to: row[group_width + 1],
        position: row.get(group_width + 2).map_or(0, |&value| value as i32),
    }
}
