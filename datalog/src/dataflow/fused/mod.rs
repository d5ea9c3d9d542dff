//! The nodes outside recursions. They run in the plan's order, so each has all its changes of a commit at once.

mod algorithm;
mod cycles;
mod distinct;
mod index;
mod join;
mod preorder;
mod reduce;
mod sieve;

pub use index::{Age, Index};

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::limits::Limit;
use super::machine::Machine;
use super::sorter::consolidate_by;
use super::{Changes, Shared};
use crate::plan::{Node, NodeId, Reduction, Transform};
use crate::record::{Diff, Packed, Record};
use algorithm::Groups;
use sieve::Sieve;

/// Some of a stream's changes, which all its readers share. It is never empty.
type Chunk = Rc<Changes>;

pub struct Fused {
    shared: Arc<Shared>,
    pub expects_changes: bool,
    is_first_commit: bool,
    /// These three are by node.
    operators: Vec<Operator>,
    indexes: Vec<Index>,
    streams: Vec<Vec<Chunk>>,
}

enum Operator {
    /// An input, an index, a part of a recursion, or a union that only indexes read.
    Idle,
    Union(Vec<Feed>),
    Distinct(NodeId),
    Reduce(NodeId, Reduction),
    Flatten(NodeId),
    Join([usize; 2], Machine),
    Antijoin([usize; 2], Machine),
    Algorithm(NodeId, Box<Groups>),
}

/// A stream, and the machine that its changes go through, if any.
pub struct Feed {
    input: NodeId,
    machine: Option<Machine>,
}

impl Feed {
    fn plain(input: NodeId) -> Self {
        Self { input, machine: None }
    }

    fn pass(&mut self, changes: &[(Record, Diff)], mut visit: impl FnMut(Record, Diff)) {
        for &(record, diff) in changes {
            let passed = match &mut self.machine {
                Some(machine) => machine.run([record.0, record.1, Packed::default()]),
                None => Some(record),
            };
            passed.into_iter().for_each(|record| visit(record, diff));
        }
    }

    /// As [`Self::pass`], but may leave out the records whose keys the sieve lacks.
    fn pass_sieved(&mut self, changes: &[(Record, Diff)], sieve: &Sieve, mut visit: impl FnMut(Record, Diff)) {
        let Some(shortcut) = self.machine.as_ref().and_then(Machine::shortcut) else {
            return self.pass(changes, visit);
        };
        for &(record, diff) in changes.iter().filter(|change| sieve.may_contain(shortcut.key_of(change.0))) {
            shortcut.run([record.0, record.1, Packed::default()]).into_iter().for_each(|record| visit(record, diff));
        }
    }

    /// A guess at how many of some rows pass. Tests mostly pick out a rare case.
    fn expected_of(&self, rows: usize) -> usize {
        if self.machine.as_ref().is_some_and(Machine::has_tests) { rows.div_ceil(4) } else { rows }
    }
}

impl Fused {
    pub fn new(shared: &Arc<Shared>, expects_changes: bool) -> Self {
        let entries = &shared.plan.graph.entries;
        let is_stream = shared.plan.read_as_streams();
        let feeds = |id: NodeId| match &entries[id.0].node {
            Node::Union(feeds) => {
                let machine = |it: &Arc<Transform>| (!it.is_identity()).then(|| Machine::new(shared, id, it));
                let each = feeds.iter().flat_map(|(input, transforms)| transforms.iter().map(move |it| (*input, it)));
                let mut all = Vec::with_capacity(each.clone().count());
                all.extend(each.map(|(input, transform)| Feed { input, machine: machine(transform) }));
                all
            }
            _ => vec![Feed::plain(id)],
        };
        let (mut operators, mut indexes, mut streams) =
            (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        for (id, entry) in (0..).map(NodeId).zip(entries) {
            let machine = |transform| Machine::new(shared, id, transform);
            operators.push(match &entry.node {
                _ if entry.is_in_loop => Operator::Idle,
                Node::Union(_) if is_stream[id.0] => Operator::Union(feeds(id)),
                Node::Fixpoint(variable) => Operator::Union(vec![Feed::plain(*variable)]),
                Node::Distinct(input) => Operator::Distinct(*input),
                Node::Reduce(input, reduction) => Operator::Reduce(*input, *reduction),
                Node::Flatten(input) => Operator::Flatten(*input),
                Node::Join { left, right, transform, .. } => Operator::Join([left.0, right.0], machine(transform)),
                Node::Antijoin { left, right, transform } => Operator::Antijoin([left.0, right.0], machine(transform)),
                Node::Algorithm { algorithm, edges, group_width } => {
                    Operator::Algorithm(*edges, Groups::new(*algorithm, *group_width).into())
                }
                _ => Operator::Idle,
            });
            indexes.push(Index::new(match entry.node {
                _ if entry.is_in_loop => Vec::new(),
                Node::Arrange(input) if !is_stream[input.0] => feeds(input),
                Node::Arrange(input) => vec![Feed::plain(input)],
                Node::Reduce(..) => vec![Feed::plain(id)],
                _ => Vec::new(),
            }));
            streams.push(Vec::from_iter((entry.node == Node::Unit).then(|| Rc::new(vec![(Record::default(), 1)]))));
        }
        Self { shared: shared.clone(), expects_changes, is_first_commit: true, operators, indexes, streams }
    }

    /// Adds to a stream's changes in this commit.
    pub fn receive(&mut self, id: NodeId, mut changes: Changes) {
        // What cancels out should go no further. In the first commit little does.
        if !self.is_first_commit {
            consolidate(&mut changes);
        }
        if !changes.is_empty() {
            changes.shrink_to_fit();
            self.streams[id.0].push(Rc::new(changes));
        }
    }

    pub fn changes(&self, id: NodeId) -> impl Iterator<Item = &(Record, Diff)> {
        self.streams[id.0].iter().flat_map(|chunk| chunk.iter())
    }

    /// Each record once.
    pub fn net_changes(&self, id: NodeId) -> Changes {
        let mut changes = self.changes(id).copied().collect();
        consolidate(&mut changes);
        changes
    }

    pub fn index(&mut self, id: NodeId) -> &mut Index {
        &mut self.indexes[id.0]
    }

    pub fn run(&mut self, nodes: Range<usize>) {
        for id in nodes.map(NodeId) {
            let mut operator = std::mem::replace(&mut self.operators[id.0], Operator::Idle);
            let changes = self.apply(id, &mut operator);
            if matches!(operator, Operator::Union(_) | Operator::Distinct(_)) {
                self.shared.limits.count_rows(Limit::DerivedRows, id, changes.len() as u64);
            }
            self.operators[id.0] = operator;
            self.receive(id, changes);
            self.indexes[id.0].take_in(&self.streams);
        }
    }

    fn apply(&mut self, id: NodeId, operator: &mut Operator) -> Changes {
        let mut output = Vec::new();
        let symbols = &*self.shared.symbols;
        match operator {
            Operator::Idle => {}
            Operator::Union(feeds) => {
                for feed in feeds {
                    for chunk in self.streams[feed.input.0].clone() {
                        match feed.machine {
                            Some(_) => feed.pass(&chunk, |record, diff| output.push((record, diff))),
                            None => self.streams[id.0].push(chunk),
                        }
                    }
                }
            }
            Operator::Distinct(input) => output = distinct::changes_of_presence(&mut self.indexes[input.0]),
            Operator::Reduce(input, reduction) => {
                reduce::reduce(&mut self.indexes[input.0], *reduction, symbols, &mut output);
            }
            Operator::Flatten(input) => {
                self.indexes[input.0].read(Age::Fresh, |record, diff| output.push((record, diff)));
            }
            Operator::Join(sides, machine) => join::join(&mut self.indexes, *sides, machine, &mut output),
            Operator::Antijoin(sides, machine) => join::antijoin(&mut self.indexes, *sides, machine, &mut output),
            Operator::Algorithm(edges, groups) => groups.update(self.net_changes(*edges), symbols, &mut output),
        }
        output
    }

    /// Runs after the commit's result has been sent, so nobody waits for the sorting.
    pub fn end_commit(&mut self) {
        self.is_first_commit = false;
        self.streams.iter_mut().for_each(Vec::clear);
        if self.expects_changes {
            self.indexes.iter_mut().for_each(Index::settle);
        }
    }
}

fn consolidate(changes: &mut Changes) {
    consolidate_by(changes, |&((key, value), _)| (key.rank(), value.rank()), |change| &mut change.1);
}
