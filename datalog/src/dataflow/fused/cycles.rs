//! The `cycles` operator: labels each node on a cycle with the least member of its component.

use super::algorithm::{Edge, Group, Relabelling};
use crate::Symbols;
use crate::components::strongly_connected;

/// `changes` tells of each edge whether it was added or removed. The group's labels are still the old ones.
pub fn relabel(group: &Group, changes: &[(Edge, bool)], symbols: &dyn Symbols) -> Relabelling {
    let was_within_component =
        |edge: &Edge| group.labels.get(&edge.from).is_some_and(|label| group.labels.get(&edge.to) == Some(label));
    // Components merge only through a new edge between two, and split only at a lost edge within one. Either way, each
    // node concerned is reached from the target of such an edge.
    let roots =
        changes.iter().filter(|(edge, is_added)| *is_added != was_within_component(edge)).map(|(edge, _)| edge.to);
    let successors = |node| group.edges_from(node).map(|edge| edge.to);
    let mut relabelling = Vec::new();
    strongly_connected(roots, successors, |members| match *members {
        [only] if !successors(only).any(|next| next == only) => relabelling.push((only, None)),
        _ => {
            let least = members.iter().copied().min_by_key(|&member| symbols.resolve(member));
            relabelling.extend(members.iter().map(|&member| (member, least)));
        }
    });
    relabelling
}
