//! The nodes of a plan. Adding one that exists gives the existing one.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Transform;
use crate::ir::{Algorithm, Order};
use crate::{RelationId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub usize);

/// A stream of keys with values, except for `Arrange` and `Reduce`, which are indexes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Input(RelationId),
    /// One empty row, from which facts are made.
    Unit,
    /// Each stream through each of its transforms.
    Union(Vec<(NodeId, Vec<Arc<Transform>>)>),
    /// The records of an index, each once, outside a recursion.
    Distinct(NodeId),
    Arrange(NodeId),
    Reduce(NodeId, Reduction),
    /// The updates of an index.
    Flatten(NodeId),
    Join {
        left: NodeId,
        right: NodeId,
        negated: bool,
        transform: Arc<Transform>,
    },
    /// The rows of `left` whose key is not in `right`, outside a recursion.
    Antijoin {
        left: NodeId,
        right: NodeId,
        transform: Arc<Transform>,
    },
    Algorithm {
        algorithm: Algorithm,
        edges: NodeId,
        group_width: usize,
    },
    /// What a recursive relation held in the round before.
    Variable(RelationId),
    /// Closes a recursion: each variable, and its next round.
    Loop(Vec<(NodeId, NodeId)>),
    /// The last round of a variable.
    Fixpoint(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Distinct,
    /// The sum, and a zero counted minus once, which cancels the zero that a rule assumes for every group.
    Sum,
    Min(Order),
    Max(Order),
}

pub struct Entry {
    pub node: Node,
    pub is_in_loop: bool,
    /// The first rule that needed it.
    pub blame: (RelationId, Span),
}

pub struct Graph {
    /// Each after those that it reads.
    pub entries: Vec<Entry>,
    ids: FxHashMap<Node, NodeId>,
    /// The rule being planned.
    pub(super) blame: Option<(RelationId, Span)>,
}

impl Graph {
    pub(super) fn with_capacity(nodes: usize) -> Self {
        let ids = FxHashMap::with_capacity_and_hasher(nodes, Default::default());
        Self { entries: Vec::with_capacity(nodes), ids, blame: None }
    }

    pub fn input(&self, relation: RelationId) -> Option<NodeId> {
        self.ids.get(&Node::Input(relation)).copied()
    }

    pub fn is_in_loop(&self, id: NodeId) -> bool {
        self.entries[id.0].is_in_loop
    }

    pub(super) fn add(&mut self, node: Node) -> NodeId {
        let is_in_loop = match &node {
            Node::Variable(_) => true,
            Node::Union(feeds) => feeds.iter().any(|feed| self.is_in_loop(feed.0)),
            Node::Arrange(input) | Node::Reduce(input, _) | Node::Flatten(input) => self.is_in_loop(*input),
            Node::Join { left, right, .. } => self.is_in_loop(*left) || self.is_in_loop(*right),
            _ => false,
        };
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.entries.push(Entry {
                node: node.clone(),
                is_in_loop,
                blame: self.blame.expect("a relation is planned"),
            });
            NodeId(self.entries.len() - 1)
        })
    }

    pub(super) fn union(&mut self, feeds: Vec<(NodeId, Transform)>) -> NodeId {
        if let [(only, transform)] = &feeds[..]
            && transform.is_identity()
        {
            return *only;
        }
        let mut by_stream = BTreeMap::<NodeId, Vec<_>>::new();
        for (stream, transform) in feeds {
            by_stream.entry(stream).or_insert_with(|| Vec::with_capacity(1)).push(Arc::new(transform));
        }
        self.add(Node::Union(by_stream.into_iter().collect()))
    }

    pub(super) fn distinct(&mut self, stream: NodeId) -> NodeId {
        let index = self.add(Node::Arrange(stream));
        if !self.is_in_loop(stream) {
            return self.add(Node::Distinct(index));
        }
        let reduced = self.add(Node::Reduce(index, Reduction::Distinct));
        self.add(Node::Flatten(reduced))
    }
}
