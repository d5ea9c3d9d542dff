//! Differential's indexes, joins and reductions, as a recursion uses them.

use std::sync::Arc;

use differential_dataflow::operators::arrange::arrangement::arrange_core;
use differential_dataflow::operators::arrange::{Arranged, TraceAgent};
use differential_dataflow::operators::join::join_traces;
use differential_dataflow::trace::{BatchCursor, Cursor, Navigable, TraceReader};
use timely::container::{CapacityContainerBuilder, PushInto};
use timely::dataflow::channels::pact::Pipeline;

use super::fold::fold;
use super::machine::Machine;
use super::sorter::Sorter;
use super::storage::{Builder, Narrow, Spine};
use super::union::Feed;
use super::{Stream, Time, Updates};
use crate::Symbols;
use crate::plan::Reduction;
use crate::record::{Diff, Packed};

pub type Index<'scope, T> = Arranged<'scope, TraceAgent<Spine<T>>>;

pub fn arrange<T: Time>((stream, machines): Feed<'_, T>) -> Index<'_, T> {
    arrange_core::<_, _, Sorter<T>, Spine<T>>(stream, Pipeline, "Arrange", |_, _| Sorter::new(machines))
}

pub fn flatten<T: Time>(index: Index<'_, T>) -> Stream<'_, T> {
    index.as_collection(|key, value| (key, value)).inner
}

pub struct Pairing {
    pub machine: Machine,
    pub sign: Diff,
    /// Whether the indexes are given in the opposite order to the machine's.
    pub is_swapped: bool,
}

/// The second index is generic because one that enters a recursion changes its type.
pub fn join<'scope, T: Time, Second>(
    first: Index<'scope, T>,
    second: Arranged<'scope, Second>,
    mut pairing: Pairing,
) -> Stream<'scope, T>
where
    Second: TraceReader<Batch: Navigable, Time = T> + 'static,
    for<'a> BatchCursor<Second>: Cursor<Key<'a> = Packed, Val<'a> = Packed, Time = T, Diff = Diff>,
{
    join_traces::<_, _, Narrow, _, CapacityContainerBuilder<Updates<T>>>(
        first,
        second,
        "Join",
        move |key, a, b, time, a_diff, b_diff, output| {
            let parts = if pairing.is_swapped { [key, b, a] } else { [key, a, b] };
            if let Some((record, diff)) = pairing.machine.join(parts, *a_diff, *b_diff) {
                output.push_into((record, time, diff * pairing.sign));
            }
        },
    )
}

pub fn reduce<T: Time>(index: Index<'_, T>, reduction: Reduction, symbols: Arc<dyn Symbols>) -> Index<'_, T> {
    index.reduce_abelian::<_, Builder<T>, Spine<T>, _, _>(
        "Reduce",
        move |_, group, output| fold(reduction, group, &*symbols, output),
        |batch, key, updates| {
            batch.clear();
            batch.extend(updates.drain(..).map(|(value, time, diff)| ((key, value), time, diff)));
        },
    )
}
