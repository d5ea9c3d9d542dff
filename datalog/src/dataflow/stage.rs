//! The timely operator that runs all the nodes from one recursion to the next.
//!
//! Timely tells each operator of each new epoch. With an operator for each node, that took longer than most edits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::channels::pushers::Output;
use timely::dataflow::operators::Capability;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::progress::operate::FrontierInterest;

use super::fused::{Age, Fused};
use super::{Epoch, Shared, Stream, Updates, recursion};
use crate::plan::{NodeId, Recursion};

/// Passes from stage to stage, once in each epoch.
#[derive(Clone, Copy)]
pub struct Turn {
    /// Whether the recursion on the way got updates. If not, it never hears of this epoch.
    pub has_woken_recursion: bool,
}

pub type Turns<'scope> = timely::dataflow::Stream<'scope, Epoch, Vec<Turn>>;

/// Builds all stages and recursions. A turn comes out when its epoch is complete.
pub fn chain<'scope>(mut turns: Turns<'scope>, shared: &Arc<Shared>, fused: &Rc<RefCell<Fused>>) -> Turns<'scope> {
    let (mut start, mut fixpoints) = (0, Vec::new());
    for next in shared.plan.graph.recursions() {
        let inputs;
        (turns, inputs) = stage(turns, fixpoints, start..next.end.0, Some(&next), fused.clone());
        fixpoints = recursion::build(turns.scope(), shared, &next, inputs);
        start = next.end.0;
    }
    stage(turns, fixpoints, start..shared.plan.graph.entries.len(), None, fused.clone()).0
}

fn stage<'scope>(
    turns: Turns<'scope>,
    fixpoints: Vec<(NodeId, Stream<'scope, Epoch>)>,
    nodes: Range<usize>,
    next: Option<&Recursion>,
    fused: Rc<RefCell<Fused>>,
) -> (Turns<'scope>, BTreeMap<NodeId, Stream<'scope, Epoch>>) {
    let mut builder = OperatorBuilder::new("Stage".to_owned(), turns.scope());
    let mut turns = builder.new_input(turns, Pipeline);
    let (mut output, passed_turns) = builder.new_output::<Vec<Turn>>();
    // No path joins a recursion to the turns, so its time stands still until it is woken.
    let mut fixpoints: Vec<_> =
        fixpoints.into_iter().map(|(id, stream)| (id, builder.new_input_connection(stream, Pipeline, []))).collect();
    builder.set_notify_for(0, FrontierInterest::Never);
    let (mut ports, mut streams) = (Vec::new(), BTreeMap::new());
    for (ids, is_table) in next.iter().flat_map(|next| [(&next.seeds, false), (&next.tables, true)]) {
        for &node in ids {
            let (output, stream) = builder.new_output_connection([]);
            ports.push(Port { node, is_table, output });
            streams.insert(node, stream);
        }
    }
    builder.build(move |mut capabilities| {
        let ports = ports.into_iter().zip(capabilities.split_off(1)).collect();
        let (mut gate, mut held) = (Gate { ports, is_open: false }, None);
        move |frontiers| {
            let mut fused = fused.borrow_mut();
            turns.for_each(|capability, turns| held = capability.retain_least(0).zip(turns.pop()));
            for (variable, input) in &mut fixpoints {
                input.for_each(|_, updates| {
                    fused.receive(*variable, updates.drain(..).map(|(record, _, diff)| (record, diff)).collect());
                });
            }
            let is_ready = |(capability, turn): &mut (Capability<Epoch>, Turn)| {
                !turn.has_woken_recursion || frontiers[1..].iter().all(|it| !it.less_equal(capability.time()))
            };
            if let Some((capability, _)) = held.take_if(is_ready) {
                fused.run(nodes.clone());
                let turn = Turn { has_woken_recursion: gate.send(&mut fused, *capability.time()) };
                output.activate().give(&capability, &mut vec![turn]);
            }
        }
    });
    (passed_turns, streams)
}

struct Port {
    node: NodeId,
    is_table: bool,
    output: Output<Epoch, Updates<Epoch>>,
}

/// The way into a recursion. Without a seed it derives nothing, so its tables need not be sorted before the first.
struct Gate {
    ports: Vec<(Port, Capability<Epoch>)>,
    is_open: bool,
}

impl Gate {
    /// Tells whether there was anything to send.
    fn send(&mut self, fused: &mut Fused, epoch: Epoch) -> bool {
        let age = if self.is_open { Age::Fresh } else { Age::Any };
        self.is_open |= fused.expects_changes
            || self.ports.iter().any(|(port, _)| !port.is_table && fused.changes(port.node).next().is_some());
        let mut has_sent = false;
        for (Port { node, is_table, output }, capability) in self.ports.iter_mut().filter(|_| self.is_open) {
            let mut updates = Vec::new();
            match is_table {
                true => fused.index(*node).read(age, |record, diff| updates.push((record, epoch, diff))),
                false => updates.extend(fused.changes(*node).map(|&(record, diff)| (record, epoch, diff))),
            }
            if !updates.is_empty() {
                output.activate().give(&capability.delayed(&epoch), &mut updates);
                has_sent = true;
            }
        }
        if has_sent {
            self.ports.iter_mut().for_each(|(_, capability)| capability.downgrade(&(epoch + 1)));
        }
        has_sent
    }
}
