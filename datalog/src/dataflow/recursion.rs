//! Builds one recursion from differential's operators.

use std::collections::BTreeMap;
use std::sync::Arc;

use differential_dataflow::AsCollection;
use differential_dataflow::operators::iterate::Variable;
use rustc_hash::FxHashMap;
use timely::dataflow::Scope;
use timely::dataflow::operators::Inspect;
use timely::order::Product;

use super::indexed::{self, Index, Pairing};
use super::limits::Limit;
use super::machine::Machine;
use super::union::{Feed, union};
use super::{Epoch, Round, Shared, Stream, Updates};
use crate::plan::{Node, NodeId, Recursion, Transform};

/// Takes the updates of the recursion's seeds and tables, and gives those of each variable's fixpoint.
pub fn build<'outer>(
    outer: Scope<'outer, Epoch>,
    shared: &Arc<Shared>,
    recursion: &Recursion,
    inputs: BTreeMap<NodeId, Stream<'outer, Epoch>>,
) -> Vec<(NodeId, Stream<'outer, Epoch>)> {
    let tables = recursion.tables.iter().map(|id| (*id, indexed::arrange((inputs[id].clone(), Vec::new())))).collect();
    outer.iterative::<u32, _, _>(|scope| {
        let seeds = recursion.seeds.iter().map(|id| (*id, inputs[id].clone().as_collection().enter(scope).inner));
        let mut body = Body { scope, shared: shared.clone(), streams: seeds.collect(), indexes: FxHashMap::default() };
        let mut variables = Vec::new();
        for (id, _) in &recursion.equations {
            let (variable, rows) = Variable::<Round, Updates<Round>>::new(scope, Product::new(0, 1));
            body.streams.insert(*id, rows.inner);
            variables.push(variable);
        }
        recursion.body.iter().for_each(|id| body.add(*id, &tables));
        let fixpoints = variables.into_iter().zip(&recursion.equations).map(|(variable, &(id, next))| {
            let shared = shared.clone();
            let next = body.stream(&next).inspect(move |update| shared.limits.check_round(id, update.1.inner));
            variable.set(next.clone().as_collection());
            (id, next.as_collection().leave(outer).inner)
        });
        fixpoints.collect()
    })
}

struct Body<'scope> {
    scope: Scope<'scope, Round>,
    shared: Arc<Shared>,
    streams: FxHashMap<NodeId, Stream<'scope, Round>>,
    indexes: FxHashMap<NodeId, Index<'scope, Round>>,
}

impl<'scope> Body<'scope> {
    fn add(&mut self, id: NodeId, tables: &FxHashMap<NodeId, Index<'_, Epoch>>) {
        let shared = self.shared.clone();
        match &shared.plan.graph.entries[id.0].node {
            Node::Variable(_) | Node::Union(_) => {}
            Node::Arrange(input) => {
                let feed = match <[_; 1]>::try_from(self.feeds(input)) {
                    Ok([only]) => only,
                    Err(_) => (self.stream(input), Vec::new()),
                };
                self.indexes.insert(id, indexed::arrange(feed));
            }
            Node::Reduce(input, reduction) => {
                self.indexes.insert(id, indexed::reduce(self.index(input), *reduction, shared.symbols.clone()));
            }
            Node::Flatten(input) => {
                self.streams.insert(id, indexed::flatten(self.index(input)));
            }
            Node::Join { left, right, negated, transform } => {
                let is_swapped = tables.contains_key(left);
                let (inside, other) = if is_swapped { (right, left) } else { (left, right) };
                let machine = Machine::new(&shared, id, transform);
                let pairing = Pairing { machine, sign: if *negated { -1 } else { 1 }, is_swapped };
                let matches = match tables.get(other) {
                    Some(table) => indexed::join(self.index(inside), table.clone().enter(self.scope), pairing),
                    None => indexed::join(self.index(inside), self.index(other), pairing),
                };
                self.streams.insert(id, matches);
            }
            _ => unreachable!("it is outside recursions"),
        }
    }

    /// A union is built only when some reader cannot do its work as well, since each operator slows every round.
    fn stream(&mut self, id: &NodeId) -> Stream<'scope, Round> {
        if !self.streams.contains_key(id) {
            let (shared, node) = (self.shared.clone(), *id);
            let count = move |rows| shared.limits.count_rows(Limit::DerivedRows, node, rows as u64);
            let union = union(self.scope, count, self.feeds(id));
            self.streams.insert(*id, union);
        }
        self.streams[id].clone()
    }

    /// What sums to a stream: the stream itself if it is built, and else the feeds of the union that it is.
    fn feeds(&mut self, id: &NodeId) -> Vec<Feed<'scope, Round>> {
        if let Some(stream) = self.streams.get(id) {
            return vec![(stream.clone(), Vec::new())];
        }
        let shared = self.shared.clone();
        let Node::Union(feeds) = &shared.plan.graph.entries[id.0].node else { unreachable!("only unions wait") };
        let machines = |transforms: &[Arc<Transform>]| match transforms {
            [only] if only.is_identity() => Vec::new(),
            _ => transforms.iter().map(|transform| Machine::new(&shared, *id, transform)).collect(),
        };
        feeds.iter().map(|(input, transforms)| (self.stream(input), machines(transforms))).collect()
    }

    fn index(&self, id: &NodeId) -> Index<'scope, Round> {
        self.indexes[id].clone()
    }
}
