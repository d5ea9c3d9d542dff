//! The operator that passes updates on as they come. Timely leaves it asleep in a commit that brings it none.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use timely::dataflow::Scope;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::progress::operate::FrontierInterest;

use super::machine::{self, Machine};
use super::{Stream, Time, Updates};
use crate::record::{Diff, Record, change_of_presence};

/// The most messages to send in one turn. Each reader gets its own copy of each, and should take those in before more come.
const MESSAGES_PER_TURN: usize = 32;

/// A stream, and the machines that each of its updates goes through, if any.
pub type Feed<'scope, T> = (Stream<'scope, T>, Vec<Machine>);

pub fn union<'scope, T: Time>(scope: Scope<'scope, T>, feeds: Vec<Feed<'scope, T>>) -> Stream<'scope, T> {
    merge(scope, feeds, None)
}

/// A union with counts reduced to one, for feeds that bring equal records to the same worker, outside a recursion.
/// With a single epoch in flight, a table of counts does that without sorting or history.
pub fn distinct<'scope, T: Time>(scope: Scope<'scope, T>, feeds: Vec<Feed<'scope, T>>) -> Stream<'scope, T> {
    merge(scope, feeds, Some(FxHashMap::default()))
}

fn merge<'scope, T: Time>(
    scope: Scope<'scope, T>,
    feeds: Vec<Feed<'scope, T>>,
    mut counts: Option<FxHashMap<Record, Diff>>,
) -> Stream<'scope, T> {
    let mut builder = OperatorBuilder::new("Union".to_owned(), scope);
    let mut inputs = Vec::new();
    for (port, (stream, machines)) in feeds.into_iter().enumerate() {
        inputs.push((builder.new_input(stream, Pipeline), machines));
        builder.set_notify_for(port, FrontierInterest::Never);
    }
    let (mut output, stream) = builder.new_output::<Updates<T>>();
    let mut unsent = VecDeque::new();
    let activator = scope.activator_for(builder.operator_info().address);
    builder.build(move |_| {
        move |_| {
            let mut output = output.activate();
            for (input, machines) in &mut inputs {
                input.for_each(|capability, updates| {
                    machine::transform(machines, updates);
                    if let Some(counts) = &mut counts {
                        updates.retain_mut(|(record, _, diff)| {
                            *diff = change_of_presence(counts, *record, *diff);
                            *diff != 0
                        });
                    }
                    if !updates.is_empty() {
                        unsent.push_back((capability.retain_stamp(0), std::mem::take(updates)));
                    }
                });
            }
            for (capabilities, mut updates) in unsent.drain(..unsent.len().min(MESSAGES_PER_TURN)) {
                output.give(&capabilities, &mut updates);
            }
            if !unsent.is_empty() {
                activator.activate();
            }
        }
    });
    stream
}
