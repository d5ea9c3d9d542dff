//! The `preorder` operator: labels each node with its place in a depth-first walk.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::algorithm::{Group, Relabelling};
use crate::{Symbols, Value};

pub fn relabel(group: &Group, root: Value, symbols: &dyn Symbols) -> Relabelling {
    let mut relabelling = Vec::new();
    let mut visited = FxHashSet::default();
    let mut pending = if group.is_empty() { Vec::new() } else { vec![root] };
    while let Some(node) = pending.pop() {
        if visited.insert(node) {
            relabelling.push((node, Some(relabelling.len() as Value)));
            let mut edges: Vec<_> = group.edges_from(node).collect();
            edges.sort_by_cached_key(|edge| Reverse((edge.position, symbols.resolve(edge.to))));
            pending.extend(edges.iter().map(|edge| edge.to));
        }
    }
    relabelling.extend(group.labels.keys().filter(|node| !visited.contains(node)).map(|&node| (node, None)));
    relabelling
}
