//! Builds the operators of a plan on one worker.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use differential_dataflow::AsCollection;
use differential_dataflow::operators::iterate::Variable;
use rustc_hash::FxHashMap;
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::dataflow::operators::{Exchange, Inspect};
use timely::dataflow::{InputHandle, Scope};
use timely::order::Product;

use super::antijoin::antijoin;
use super::indexed::{self, Index, Pairing};
use super::machine::Machine;
use super::streaming::Feed;
use super::{Epoch, Round, Shared, Stream, Time, Updates, algorithm, streaming};
use crate::RelationId;
use crate::plan::{Node, NodeId, Transform};
use crate::record::{Diff, Record, route};

pub type Input = InputHandle<Epoch, CapacityContainerBuilder<Updates<Epoch>>>;

/// Where facts enter a worker's dataflow, and where derived rows leave it.
#[derive(Default)]
pub struct Ports {
    pub inputs: FxHashMap<RelationId, Input>,
    pub unit: Option<Input>,
    pub outbox: Rc<RefCell<Outbox>>,
}

#[derive(Default)]
pub struct Outbox {
    pub changes: Vec<((RelationId, Record), Diff)>,
    /// The first epoch that may still bring changes.
    pub open_epoch: Epoch,
}

/// The nodes that are built in one scope.
struct Built<'scope, T: Time> {
    scope: Scope<'scope, T>,
    shared: Arc<Shared>,
    streams: FxHashMap<NodeId, Stream<'scope, T>>,
    indexes: FxHashMap<NodeId, Index<'scope, T>>,
}

pub fn build(scope: Scope<'_, Epoch>, shared: &Arc<Shared>) -> Ports {
    let mut ports = Ports::default();
    let mut built = Built::new(scope, shared);
    let mut loop_body = Vec::new();
    for (id, entry) in (0..).map(NodeId).zip(&shared.plan.graph.entries) {
        let stream = match &entry.node {
            _ if entry.is_in_loop => {
                loop_body.push(id);
                continue;
            }
            Node::Input(relation) => ports.inputs.entry(*relation).or_default().to_stream(scope),
            Node::Unit => ports.unit.insert(Input::new()).to_stream(scope),
            Node::Distinct(input) if scope.peers() == 1 => streaming::distinct(scope, built.feeds(input)),
            Node::Distinct(input) => {
                streaming::distinct(scope, vec![(built.stream(input).exchange(|update| route(update.0)), Vec::new())])
            }
            Node::Antijoin { left, right, transform } => {
                antijoin(built.index(left), built.index(right), Machine::new(shared, id, transform))
            }
            Node::Algorithm { algorithm, edges, group_width } => {
                algorithm::run(built.stream(edges), *algorithm, *group_width, shared.symbols.clone())
            }
            Node::Fixpoint(variable) => built.stream(variable),
            Node::Loop(equations) => {
                built.recursion(&std::mem::take(&mut loop_body), equations);
                continue;
            }
            node => {
                built.add(id, node);
                continue;
            }
        };
        built.streams.insert(id, stream);
    }
    built.collect_outputs(ports.outbox.clone());
    ports
}

impl<'scope, T: Time> Built<'scope, T> {
    fn new(scope: Scope<'scope, T>, shared: &Arc<Shared>) -> Self {
        Self { scope, shared: shared.clone(), streams: FxHashMap::default(), indexes: FxHashMap::default() }
    }

    /// A union is built only when some reader cannot do its work as well, since each operator slows every commit.
    fn stream(&mut self, id: &NodeId) -> Stream<'scope, T> {
        if !self.streams.contains_key(id) {
            let union = streaming::union(self.scope, self.feeds(id));
            self.streams.insert(*id, union);
        }
        self.streams[id].clone()
    }

    /// What sums to a stream: the stream itself if it is built, and else the feeds of the union that it is.
    fn feeds(&mut self, id: &NodeId) -> Vec<Feed<'scope, T>> {
        if let Some(stream) = self.streams.get(id) {
            return vec![(stream.clone(), Vec::new())];
        }
        let shared = self.shared.clone();
        let Node::Union(feeds) = &shared.plan.graph.entries[id.0].node else { unreachable!("only unions wait") };
        let machines = |transforms: &[Transform]| match transforms {
            [only] if only.is_identity() => Vec::new(),
            _ => transforms.iter().map(|transform| Machine::new(&shared, *id, transform)).collect(),
        };
        feeds.iter().map(|(input, transforms)| (self.stream(input), machines(transforms))).collect()
    }

    fn index(&self, id: &NodeId) -> Index<'scope, T> {
        self.indexes[id].clone()
    }

    fn pairing(&self, id: NodeId, transform: &Transform, negated: bool, is_swapped: bool) -> Pairing {
        Pairing { machine: Machine::new(&self.shared, id, transform), sign: if negated { -1 } else { 1 }, is_swapped }
    }

    /// Builds a node that is the same inside a recursion and outside.
    fn add(&mut self, id: NodeId, node: &Node) {
        match node {
            Node::Union(_) => {}
            Node::Arrange(input) => {
                let feed = match <[_; 1]>::try_from(self.feeds(input)) {
                    Ok([only]) if self.scope.peers() == 1 => only,
                    _ => (self.stream(input), Vec::new()),
                };
                self.indexes.insert(id, indexed::arrange(feed));
            }
            Node::Reduce(input, reduction) => {
                self.indexes.insert(id, indexed::reduce(self.index(input), *reduction, self.shared.symbols.clone()));
            }
            Node::Flatten(input) => {
                self.streams.insert(id, indexed::flatten(self.index(input)));
            }
            Node::Join { left, right, negated, transform } => {
                let pairing = self.pairing(id, transform, *negated, false);
                self.streams.insert(id, indexed::join(self.index(left), self.index(right), pairing));
            }
            _ => unreachable!("its scope builds it"),
        }
    }
}

impl Built<'_, Epoch> {
    /// Builds a recursion, and keeps each fixpoint under its variable's id.
    fn recursion(&mut self, body: &[NodeId], equations: &[(NodeId, NodeId)]) {
        let outer_scope = self.scope;
        outer_scope.iterative::<u32, _, _>(|scope| {
            let mut inner = Built::new(scope, &self.shared);
            let mut variables = Vec::new();
            for (id, _) in equations {
                let (variable, rows) = Variable::<Round, Updates<Round>>::new(scope, Product::new(0, 1));
                inner.streams.insert(*id, rows.inner);
                variables.push(variable);
            }
            body.iter().for_each(|id| inner.add_in_loop(*id, self));
            for (variable, &(id, next)) in variables.into_iter().zip(equations) {
                let shared = self.shared.clone();
                let next = inner.stream(&next).inspect(move |update| shared.limits.check_round(id, update.1.inner));
                variable.set(next.clone().as_collection());
                self.streams.insert(id, next.as_collection().leave(outer_scope).inner);
            }
        });
    }

    fn collect_outputs(&mut self, outbox: Rc<RefCell<Outbox>>) {
        let outputs = self.shared.plan.outputs.clone();
        let streams: Vec<_> = outputs.iter().map(|(relation, id)| (*relation, self.stream(id))).collect();
        let mut builder = OperatorBuilder::new("Outputs".to_owned(), self.scope);
        let mut inputs: Vec<_> =
            streams.into_iter().map(|(relation, stream)| (relation, builder.new_input(stream, Pipeline))).collect();
        if inputs.is_empty() {
            outbox.borrow_mut().open_epoch = Epoch::MAX;
        }
        builder.build(move |_| {
            move |frontiers| {
                let mut outbox = outbox.borrow_mut();
                for (relation, input) in &mut inputs {
                    input.for_each(|_, updates| {
                        outbox.changes.extend(updates.drain(..).map(|(record, _, diff)| ((*relation, record), diff)));
                    });
                }
                let open = frontiers.iter().filter_map(|frontier| frontier.frontier().first().copied());
                outbox.open_epoch = open.min().unwrap_or(Epoch::MAX);
            }
        });
    }
}

impl Built<'_, Round> {
    fn add_in_loop(&mut self, id: NodeId, outer: &mut Built<'_, Epoch>) {
        let shared = self.shared.clone();
        let graph = &shared.plan.graph;
        let node = &graph.entries[id.0].node;
        match node {
            Node::Variable(_) => {}
            Node::Join { left, right, negated, transform } if graph.is_in_loop(*left) != graph.is_in_loop(*right) => {
                let is_swapped = graph.is_in_loop(*right);
                let (inside, outside) = if is_swapped { (right, left) } else { (left, right) };
                let pairing = self.pairing(id, transform, *negated, is_swapped);
                self.streams
                    .insert(id, indexed::join(self.index(inside), outer.index(outside).enter(self.scope), pairing));
            }
            Node::Union(feeds) => {
                for (input, _) in feeds.iter().filter(|feed| !graph.is_in_loop(feed.0)) {
                    self.streams
                        .entry(*input)
                        .or_insert_with(|| outer.stream(input).as_collection().enter(self.scope).inner);
                }
            }
            _ => self.add(id, node),
        }
    }
}
