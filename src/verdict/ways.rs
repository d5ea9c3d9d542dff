//! The shortest way to each node of a graph, found for all of them at once.

use std::cmp::Ordering;
use std::collections::VecDeque;

use extractor::Name;
use rustc_hash::{FxHashMap, FxHashSet};

/// A long way is given by this many edges at each end, since a report on each of its nodes would repeat it all.
const KEPT_EDGES: usize = 16;

#[derive(Clone, Copy)]
pub struct Edge<E> {
    pub from: Name,
    pub to: Name,
    pub data: E,
}

/// How a node is reached.
struct Arrival<E> {
    edge: Edge<E>,
    length: usize,
    /// The node at which the first [`KEPT_EDGES`] edges of the way end.
    early: Name,
}

pub struct Way<E> {
    pub first: Vec<Edge<E>>,
    /// How many edges between the two parts are left out.
    pub hidden: usize,
    pub last: Vec<Edge<E>>,
}

pub struct Ways<E>(FxHashMap<Name, Arrival<E>>);

impl<E: Copy> Ways<E> {
    /// The ways from the nodes that nothing leads to. Among those of one length, the least last edge decides.
    pub fn new(edges: &[Edge<E>], order: impl Fn(Edge<E>, Edge<E>) -> Ordering) -> Self {
        let targets: FxHashSet<_> = edges.iter().map(|edge| edge.to).collect();
        let origins: FxHashSet<_> = edges.iter().map(|edge| edge.from).filter(|it| !targets.contains(it)).collect();
        Self::starting_at(origins, edges, order)
    }

    /// The way to an origin itself is a cycle.
    pub fn starting_at(
        origins: impl IntoIterator<Item = Name>,
        edges: &[Edge<E>],
        order: impl Fn(Edge<E>, Edge<E>) -> Ordering,
    ) -> Self {
        let mut outgoing = FxHashMap::<_, Vec<_>>::default();
        edges.iter().for_each(|edge| outgoing.entry(edge.from).or_default().push(*edge));
        let mut arrivals = FxHashMap::<Name, Arrival<E>>::default();
        let mut queue: VecDeque<_> = origins.into_iter().map(|origin| (origin, 1)).collect();
        while let Some((node, length)) = queue.pop_front() {
            for edge in outgoing.remove(&node).into_iter().flatten() {
                match arrivals.get(&edge.to) {
                    None => queue.push_back((edge.to, length + 1)),
                    Some(known) if known.length == length && order(edge, known.edge).is_lt() => {}
                    Some(_) => continue,
                }
                let early = if length > KEPT_EDGES { arrivals[&node].early } else { edge.to };
                arrivals.insert(edge.to, Arrival { edge, length, early });
            }
        }
        Self(arrivals)
    }

    /// Every node of the way. It is `end` alone if no origin leads there.
    pub fn nodes_to(&self, end: Name) -> Vec<Name> {
        let length = self.0.get(&end).map_or(0, |arrival| arrival.length);
        self.last_edges(end, length).into_iter().map(|edge| edge.from).chain([end]).collect()
    }

    fn last_edges(&self, end: Name, count: usize) -> Vec<Edge<E>> {
        let arrivals = std::iter::successors(self.0.get(&end), |arrival| self.0.get(&arrival.edge.from));
        let mut edges: Vec<_> = arrivals.take(count).map(|arrival| arrival.edge).collect();
        edges.reverse();
        edges
    }

    pub fn to(&self, end: Name) -> Option<Way<E>> {
        let Arrival { length, early, .. } = *self.0.get(&end)?;
        let before = |end, count| self.last_edges(end, count);
        Some(match length.checked_sub(2 * KEPT_EDGES) {
            Some(hidden @ 2..) => Way { first: before(early, KEPT_EDGES), hidden, last: before(end, KEPT_EDGES) },
            _ => Way { first: before(end, length), hidden: 0, last: Vec::new() },
        })
    }
}

impl<E: Copy> Way<E> {
    pub fn edges(&self) -> impl Iterator<Item = Edge<E>> {
        self.first.iter().chain(&self.last).copied()
    }

    /// The nodes of both parts, and how many between them are left out.
    pub fn nodes(&self) -> (Vec<Name>, usize) {
        let nodes = |part: &[Edge<E>]| {
            part.first().map(|it| it.from).into_iter().chain(part.iter().map(|it| it.to)).collect::<Vec<_>>()
        };
        ([nodes(&self.first), nodes(&self.last)].concat(), self.hidden.saturating_sub(1))
    }
}
