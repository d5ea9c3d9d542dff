//! How differential sorts and stores an index. Indexes hold most of the engine's memory, and sorting them is most of its work.

use std::rc::Rc;

use differential_dataflow::batcher::merge::Sealer;
use differential_dataflow::batcher::{Batcher, Extract};
use differential_dataflow::trace::implementations::ord_neu::{OrdValBatch, OrdValBuilder};
use differential_dataflow::trace::implementations::spine_fueled;
use differential_dataflow::trace::implementations::{BatchContainer, OffsetList};
use timely::container::PushInto;
use timely::progress::Antichain;
use timely::progress::frontier::AntichainRef;

use super::machine::{self, Machine};
use super::{Time, Updates};
use crate::Value;
use crate::record::{Diff, INLINE, Packed};

type Layout<T> = (Narrow, Narrow, Vec<T>, Vec<Diff>, OffsetList);
pub type Batch<T> = Rc<OrdValBatch<Layout<T>>>;
pub type Builder<T> = OrdValBuilder<Layout<T>, Updates<T>>;
pub type Spine<T> = spine_fueled::Spine<Batch<T>>;

/// A list of keys or values that stores only as many columns as they use, which is mostly one or two.
#[derive(Default)]
pub struct Narrow {
    values: Vec<Value>,
    width: usize,
    length: usize,
    capacity: usize,
}

impl Narrow {
    #[cold]
    fn widen(&mut self, width: usize) {
        let mut values = Vec::with_capacity(self.capacity.max(self.length) * width);
        (0..self.length).for_each(|index| values.extend(&self.index(index).values()[..width]));
        (self.values, self.width) = (values, width);
    }
}

impl PushInto<Packed> for Narrow {
    #[inline]
    fn push_into(&mut self, packed: Packed) {
        let values = packed.values();
        let used = values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
        if used > self.width {
            self.widen(used);
        }
        values.into_iter().take(self.width).for_each(|value| self.values.push(value));
        self.length += 1;
    }
}

/// Differential's builder compares what a container reads with a reference to what it is given.
impl PartialEq<&Packed> for Packed {
    fn eq(&self, other: &&Packed) -> bool {
        *self == **other
    }
}

impl BatchContainer for Narrow {
    type Owned = Packed;
    type ReadItem<'a> = Packed;

    fn into_owned(packed: Self::ReadItem<'_>) -> Packed {
        packed
    }

    fn reborrow<'b, 'a: 'b>(packed: Self::ReadItem<'a>) -> Self::ReadItem<'b> {
        packed
    }

    fn push_ref(&mut self, packed: Packed) {
        self.push_into(packed);
    }

    fn push_own(&mut self, packed: &Packed) {
        self.push_into(*packed);
    }

    fn clear(&mut self) {
        self.values.clear();
        self.length = 0;
    }

    fn with_capacity(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    fn merge_capacity(first: &Self, second: &Self) -> Self {
        Self::with_capacity(first.length + second.length)
    }

    #[inline]
    fn index(&self, index: usize) -> Packed {
        Packed::new(match self.values[index * self.width..][..self.width] {
            [a] => [a, 0, 0, 0],
            [a, b] => [a, b, 0, 0],
            [a, b, c] => [a, b, c, 0],
            [a, b, c, d] => [a, b, c, d],
            _ => [0; INLINE],
        })
    }

    fn len(&self) -> usize {
        self.length
    }
}

/// Gathers updates and sorts them once, when their time is complete.
pub struct Sorter<T> {
    machines: Vec<Machine>,
    pending: Updates<T>,
    /// The least times in `pending`, as of the last extraction.
    retained: Antichain<T>,
}

impl<T: Time> Sorter<T> {
    /// Updates go through the machines first, if there are any.
    pub fn new(machines: Vec<Machine>) -> Self {
        Self { machines, pending: Vec::new(), retained: Antichain::new() }
    }
}

impl<T: Time> Batcher<Updates<T>> for Sorter<T> {
    fn insert(&mut self, updates: &mut Updates<T>) {
        machine::transform(&mut self.machines, updates);
        self.pending.append(updates);
    }
}

impl<T: Time> Extract for Sorter<T> {
    type Time = T;
    type Output = OrdValBatch<Layout<T>>;

    fn extract<'a>(&'a mut self, upper: AntichainRef<'_, T>) -> (Option<Self::Output>, AntichainRef<'a, T>) {
        let mut ready = std::mem::take(&mut self.pending);
        self.pending.extend(ready.extract_if(.., |update| upper.less_equal(&update.1)));
        self.retained = self.pending.iter().map(|update| update.1).collect();
        consolidate(&mut ready);
        (Builder::seal(&mut vec![ready]), self.retained.borrow())
    }
}

fn consolidate<T: Time>(updates: &mut Updates<T>) {
    updates.sort_unstable_by(|a, b| (a.0.0.rank(), a.0.1.rank(), a.1).cmp(&(b.0.0.rank(), b.0.1.rank(), b.1)));
    updates.dedup_by(|later, first| {
        let is_same = (later.0, later.1) == (first.0, first.1);
        if is_same {
            first.2 += later.2;
        }
        is_same
    });
    updates.retain(|update| update.2 != 0);
}
