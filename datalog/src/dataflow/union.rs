//! The union within a recursion. Timely leaves it asleep in a round that brings it no update.

use timely::dataflow::Scope;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::progress::operate::FrontierInterest;

use super::machine::{self, Machine};
use super::{Round, Stream, Updates};

/// A stream, and the machines that each of its updates goes through, if any.
pub type Feed<'scope, T> = (Stream<'scope, T>, Vec<Machine>);

/// `count` hears how many updates pass.
pub fn union<'scope>(
    scope: Scope<'scope, Round>,
    count: impl Fn(usize) + 'static,
    feeds: Vec<Feed<'scope, Round>>,
) -> Stream<'scope, Round> {
    let mut builder = OperatorBuilder::new("Union".to_owned(), scope);
    let mut inputs = Vec::new();
    for (port, (stream, machines)) in feeds.into_iter().enumerate() {
        inputs.push((builder.new_input(stream, Pipeline), machines));
        builder.set_notify_for(port, FrontierInterest::Never);
    }
    let (mut output, stream) = builder.new_output::<Updates<Round>>();
    builder.build(move |_| {
        move |_| {
            let mut output = output.activate();
            for (input, machines) in &mut inputs {
                input.for_each(|capability, updates| {
                    machine::transform(machines, updates);
                    if !updates.is_empty() {
                        count(updates.len());
                        output.give(&capability, updates);
                    }
                });
            }
        }
    });
    stream
}
