//! The recursions of a plan, and what each takes from outside.

use std::collections::BTreeSet;

use super::{Graph, Node, NodeId};

pub struct Recursion {
    /// The node that closes it. All that it reads comes before, and all that reads it after.
    pub end: NodeId,
    pub body: Vec<NodeId>,
    /// Each variable, and its next round.
    pub equations: Vec<(NodeId, NodeId)>,
    /// The streams that its first rows come from.
    pub seeds: BTreeSet<NodeId>,
    /// The indexes outside it that it joins.
    pub tables: BTreeSet<NodeId>,
}

impl Graph {
    pub fn recursions(&self) -> Vec<Recursion> {
        let mut recursions = Vec::new();
        let (mut body, mut seeds, mut tables) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let is_outside = |id: &NodeId| !self.is_in_loop(*id);
        for (id, entry) in (0..).map(NodeId).zip(&self.entries) {
            body.extend(entry.is_in_loop.then_some(id));
            match &entry.node {
                Node::Union(feeds) if entry.is_in_loop => seeds.extend(feeds.iter().map(|it| it.0).filter(is_outside)),
                Node::Join { left, right, .. } if entry.is_in_loop => {
                    tables.extend([*left, *right].into_iter().filter(is_outside));
                }
                Node::Loop(equations) => recursions.push(Recursion {
                    end: id,
                    body: std::mem::take(&mut body),
                    equations: equations.clone(),
                    seeds: std::mem::take(&mut seeds),
                    tables: std::mem::take(&mut tables),
                }),
                _ => {}
            }
        }
        recursions
    }
}
