//! The operators, straight from their definitions.

use std::collections::{BTreeMap, BTreeSet};

use datalog::ir::{Algorithm, Operator};
use datalog::{Row, Symbols, Value};

pub fn run(operator: &Operator, edges: &BTreeSet<Row>, symbols: &dyn Symbols) -> Vec<Row> {
    let mut groups = BTreeMap::<&[Value], Vec<&[Value]>>::new();
    for row in edges {
        let (group, edge) = row.split_at(operator.group_width);
        groups.entry(group).or_default().push(edge);
    }
    let mut rows = Vec::new();
    for (group, mut edges) in groups {
        edges.sort_by_key(|edge| (edge.get(2).map(|&position| position as i32), symbols.resolve(edge[1])));
        let labelled = match operator.algorithm {
            Algorithm::Cycles => cycles(&edges, symbols),
            Algorithm::Preorder => {
                let mut walk = vec![group[group.len() - 1]];
                descend(&edges, walk[0], &mut walk);
                walk.into_iter().zip(0..).collect()
            }
        };
        rows.extend(labelled.into_iter().map(|(node, label)| Row::new(&[group, &[node, label]].concat())));
    }
    rows
}

/// Appends, depth first, the nodes below `node` that `walk` lacks.
fn descend(edges: &[&[Value]], node: Value, walk: &mut Vec<Value>) {
    for edge in edges.iter().filter(|edge| edge[0] == node) {
        if !walk.contains(&edge[1]) {
            walk.push(edge[1]);
            descend(edges, edge[1], walk);
        }
    }
}

fn cycles(edges: &[&[Value]], symbols: &dyn Symbols) -> Vec<(Value, Value)> {
    let mut below = BTreeMap::new();
    for &node in edges.iter().flat_map(|edge| &edge[..2]).collect::<BTreeSet<_>>() {
        descend(edges, node, below.entry(node).or_default());
    }
    let least_peer = |node: Value| {
        let peers = below[&node].iter().filter(|other| below[other].contains(&node));
        Some((node, *peers.min_by_key(|&&peer| symbols.resolve(peer))?))
    };
    below.keys().copied().filter_map(least_peer).collect()
}
