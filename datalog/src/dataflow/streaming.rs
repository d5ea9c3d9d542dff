//! Operators that pass updates on as they come. Timely leaves them asleep in a commit that brings them none.

use rustc_hash::FxHashMap;
use timely::dataflow::Scope;
use timely::dataflow::channels::pact::{Exchange, Pipeline};
use timely::dataflow::operators::generic::Operator;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::progress::operate::FrontierInterest;

use super::machine::Machine;
use super::{Epoch, Stream, Time, Updates};
use crate::record::{Diff, Packed, Record, change_of_presence, route};

/// Sums streams, each through its machines. `None` passes a stream as it is.
pub fn union<'scope, T: Time>(
    scope: Scope<'scope, T>,
    feeds: Vec<(Stream<'scope, T>, Option<Vec<Machine>>)>,
) -> Stream<'scope, T> {
    let mut builder = OperatorBuilder::new("Union".to_owned(), scope);
    let mut inputs = Vec::new();
    for (port, (stream, machines)) in feeds.into_iter().enumerate() {
        inputs.push((builder.new_input(stream, Pipeline), machines));
        builder.set_notify_for(port, FrontierInterest::Never);
    }
    let (mut output, stream) = builder.new_output::<Updates<T>>();
    builder.build(move |_| {
        move |_| {
            let mut output = output.activate();
            for (input, machines) in &mut inputs {
                input.for_each(|capability, updates| {
                    if let Some(machines) = machines {
                        transform(machines, updates);
                    }
                    if !updates.is_empty() {
                        output.give(&capability, updates);
                    }
                });
            }
        }
    });
    stream
}

fn transform<T: Time>(machines: &mut [Machine], updates: &mut Updates<T>) {
    let run = |machine: &mut Machine, (key, value): Record| machine.run([key, value, Packed::default()]);
    if let [machine] = machines {
        updates.retain_mut(|update| run(machine, update.0).map(|record| update.0 = record).is_some());
    } else {
        for (record, time, diff) in std::mem::take(updates) {
            updates.extend(machines.iter_mut().filter_map(|machine| Some((run(machine, record)?, time, diff))));
        }
    }
}

/// Reduces counts to one. With a single epoch in flight, a table of counts does that without sorting or history.
pub fn distinct(stream: Stream<'_, Epoch>) -> Stream<'_, Epoch> {
    let by_record = Exchange::new(|update: &(Record, Epoch, Diff)| route(update.0));
    stream.unary(by_record, "Distinct", |_, _| {
        let mut counts = FxHashMap::<Record, Diff>::default();
        move |input, output| {
            input.for_each(|capability, updates: &mut Updates<Epoch>| {
                updates.retain_mut(|(record, _, diff)| {
                    *diff = change_of_presence(&mut counts, *record, *diff);
                    *diff != 0
                });
                if !updates.is_empty() {
                    output.session(&capability).give_container(updates);
                }
            });
        }
    })
}
