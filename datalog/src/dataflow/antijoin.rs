//! Negation outside a recursion.
//!
//! The usual form, all rows minus those that join, sends every row downstream and then takes most of them back. This
//! waits until both indexes are complete for the epoch, and sends only what remains.

use differential_dataflow::operators::arrange::TraceAgent;
use differential_dataflow::trace::cursor::{CursorList, cursor_list};
use differential_dataflow::trace::{Cursor, Navigable, TraceReader};
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::generic::OutputBuilder;
use timely::dataflow::operators::generic::builder_rc::OperatorBuilder;
use timely::progress::frontier::AntichainRef;
use timely::progress::operate::FrontierInterest;

use super::indexed::Index;
use super::machine::Machine;
use super::storage::{Batch, Spine};
use super::{Epoch, Stream, Updates};
use crate::record::{Diff, Packed};

/// The rows of `left` whose key is not in `right`.
pub fn antijoin<'scope>(
    left: Index<'scope, Epoch>,
    right: Index<'scope, Epoch>,
    mut machine: Machine,
) -> Stream<'scope, Epoch> {
    let mut builder = OperatorBuilder::new("Antijoin".to_owned(), left.stream.scope());
    let mut inputs = [left.stream, right.stream].map(|stream| builder.new_input(stream, Pipeline));
    (0..inputs.len()).for_each(|port| builder.set_notify_for(port, FrontierInterest::IfCapability));
    let (output, stream) = builder.new_output::<Updates<Epoch>>();
    let mut output = OutputBuilder::from(output);
    let mut sides = [left.trace, right.trace].map(Side::new);
    let mut held = None;
    builder.build(move |_| {
        move |frontiers| {
            for (input, side) in inputs.iter_mut().zip(&mut sides) {
                input.for_each(|capability, spans| {
                    held = capability.retain_least(0);
                    side.fresh.extend(spans.drain(..).filter_map(|span| span.inner));
                });
            }
            let Some(capability) =
                held.take_if(|held| frontiers.iter().all(|frontier| !frontier.less_equal(held.time())))
            else {
                return;
            };
            let (epoch, mut output) = (*capability.time(), output.activate());
            let mut session = output.session(&capability);
            changes(&sides, epoch, |key, value, diff| {
                if let Some(record) = machine.run([key, value, Packed::default()]) {
                    session.give((record, epoch, diff));
                }
            });
            for side in &mut sides {
                side.fresh.clear();
                side.trace.set_logical_compaction(AntichainRef::new(&[epoch]));
            }
        }
    });
    stream
}

struct Side {
    /// Compacted only up to past epochs, so the current one's updates stay apart.
    trace: TraceAgent<Spine<Epoch>>,
    /// The batches of the current epoch.
    fresh: Vec<Batch<Epoch>>,
}

impl Side {
    fn new(mut trace: TraceAgent<Spine<Epoch>>) -> Self {
        trace.set_physical_compaction(AntichainRef::new(&[]));
        Self { trace, fresh: Vec::new() }
    }

    fn all(&self) -> Reader {
        let mut batches = Vec::new();
        self.trace.map_spans(|span| batches.extend(span.inner.clone()));
        Reader::new(batches)
    }
}

fn changes([left, right]: &[Side; 2], epoch: Epoch, mut emit: impl FnMut(Packed, Packed, Diff)) {
    let (mut fresh_left, mut fresh_right) = (Reader::new(left.fresh.clone()), Reader::new(right.fresh.clone()));
    let (mut all_left, mut all_right) = (left.all(), right.all());
    while let Some(key) = fresh_left.key().into_iter().chain(fresh_right.key()).min() {
        let (mut blockers_before, mut blockers_now) = (0, 0);
        all_right.read(key, epoch, |_, before, now| {
            blockers_before += before;
            blockers_now += now;
        });
        let (passed, passes) = (Diff::from(blockers_before == 0), Diff::from(blockers_now == 0));
        if passed + passes > 0 {
            let rows = if passed == passes { &mut fresh_left } else { &mut all_left };
            rows.read(key, epoch, |value, before, now| match now * passes - before * passed {
                0 => {}
                diff => emit(key, value, diff),
            });
        }
        fresh_left.pass(key);
        fresh_right.pass(key);
    }
}

/// Reads some batches as one, by ascending keys.
struct Reader {
    cursor: CursorList<<Batch<Epoch> as Navigable>::Cursor>,
    batches: Vec<Batch<Epoch>>,
}

impl Reader {
    fn new(batches: Vec<Batch<Epoch>>) -> Self {
        let (cursor, batches) = cursor_list(batches);
        Self { cursor, batches }
    }

    fn key(&self) -> Option<Packed> {
        self.cursor.get_key(&self.batches)
    }

    fn pass(&mut self, key: Packed) {
        if self.key() == Some(key) {
            self.cursor.step_key(&self.batches);
        }
    }

    /// Gives each value of the key, with its counts before the epoch and in it.
    fn read(&mut self, key: Packed, epoch: Epoch, mut visit: impl FnMut(Packed, Diff, Diff)) {
        self.cursor.seek_key(&self.batches, key);
        if self.key() != Some(key) {
            return;
        }
        while let Some(value) = self.cursor.get_val(&self.batches) {
            let (mut before, mut now) = (0, 0);
            self.cursor.map_times(&self.batches, |&time, &diff| {
                before += if time < epoch { diff } else { 0 };
                now += diff;
            });
            visit(value, before, now);
            self.cursor.step_val(&self.batches);
        }
    }
}
