//! Tells what is the same thing on both sides, although it has moved.

use std::collections::VecDeque;
use std::hash::Hash;

use extractor::Name;
use rustc_hash::FxHashMap;

use super::Names;
use super::snapshot::{NodeId, Snapshot};
use crate::verdict::{readable_key, split_key, without_version};

/// Pairs the items of two lists, by one notion of sameness after another.
pub(super) struct Pairing {
    /// For each old item, the new one.
    pub successors: Vec<Option<usize>>,
    /// For each new item, the old one.
    pub predecessors: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old: usize, new: usize) -> Self {
        Self { successors: vec![None; old], predecessors: vec![None; new] }
    }

    /// Pairs the items that are still alone and have equal traits, in their order.
    pub fn pair_by<T: Eq + Hash>(&mut self, of_old: impl Fn(usize) -> T, of_new: impl Fn(usize) -> T) {
        let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
        for old in (0..self.successors.len()).filter(|&old| self.successors[old].is_none()) {
            waiting.entry(of_old(old)).or_default().push_back(old);
        }
        for (new, predecessor) in self.predecessors.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            *predecessor = waiting.get_mut(&of_new(new)).and_then(VecDeque::pop_front);
            predecessor.iter().for_each(|&old| self.successors[old] = Some(new));
        }
    }
}

/// The classes that have moved to another package, from the old name to the new one.
pub(super) struct Moves(FxHashMap<&'static str, &'static str>);

impl Moves {
    /// A class has moved if it is the only one of its simple name that went, and just one of that name came.
    pub fn between(base: &Snapshot, head: &Snapshot) -> Self {
        let mut by_name = FxHashMap::<_, [Vec<_>; 2]>::default();
        for (side, (own, other)) in [(base, head), (head, base)].into_iter().enumerate() {
            own.classes
                .difference(&other.classes)
                .for_each(|&class| by_name.entry(readable_key(class)).or_default()[side].push(class));
        }
        let pairs = by_name.into_values().filter(|[gone, come]| gone.len() == 1 && come.len() == 1);
        Self(pairs.map(|[gone, come]| (gone[0], come[0])).collect())
    }

    /// A key of the base as the head would spell it.
    pub fn key(&self, key: &'static str) -> &'static str {
        let moved = |class| self.0.get(class).copied().unwrap_or(class);
        match split_key(key) {
            _ if self.0.is_empty() => key,
            (class, None) => moved(class),
            (class, Some(qualifier)) => Name::new(&format!("{} @{}", moved(class), moved(qualifier))).as_str(),
        }
    }

    pub fn keys(&self, keys: &Names) -> Names {
        keys.iter().map(|key| self.key(key)).collect()
    }
}

/// A definition is known by its id. One that has moved is known by its key and its class, or by its class alone.
pub(super) fn pair_definitions(base: &Snapshot, head: &Snapshot, moves: &Moves) -> Pairing {
    let mut pairing = Pairing::new(base.nodes.len(), head.nodes.len());
    let old = |node: NodeId| {
        let (id, it) = (base.nodes[node].id, &base.nodes[node].definition);
        (id, moves.key(it.key), it.class.map(|class| moves.key(class)), it)
    };
    let new = |node: NodeId| {
        let (id, it) = (head.nodes[node].id, &head.nodes[node].definition);
        (id, it.key, it.class, it)
    };
    macro_rules! pair_by {
        ($traits:pat => $same:expr) => {
            pairing.pair_by(
                |node| {
                    let $traits = old(node);
                    $same
                },
                |node| {
                    let $traits = new(node);
                    $same
                },
            )
        };
    }
    pair_by!((id, key, class, it) => (id, key, class, it.kind, it.scope));
    pair_by!((id, key, class, _) => (without_version(id), key, class));
    pair_by!((_, key, class, it) => (key, class, it.scope, it.applications.clone()));
    pair_by!((_, key, class, it) => (key, class, it.location.file.clone()));
    pair_by!((id, key, ..) => (without_version(id), key));
    pair_by!((id, key, class, _) => (key, class, (key == "?").then_some(id)));
    pair_by!((id, _, class, it) => class.map(|class| (class, it.location.file.clone())).ok_or(id));
    pairing
}
