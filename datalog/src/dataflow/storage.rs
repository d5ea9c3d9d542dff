//! How an index is laid out. Indexes hold most of the engine's memory.

use std::rc::Rc;

use differential_dataflow::trace::implementations::ord_neu::{OrdValBatch, OrdValBuilder};
use differential_dataflow::trace::implementations::{BatchContainer, spine_fueled};
use timely::container::PushInto;

use super::Updates;
use crate::Value;
use crate::record::{Diff, INLINE, Packed};

pub type Layout<T> = (Narrow, Narrow, Vec<T>, Vec<Diff>, Offsets);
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

/// Where each key's values or each value's updates start. Mostly that is 0, 1, 2, 3… or 0, 1, 1, 1…, which takes no space.
#[derive(Default)]
pub struct Offsets {
    /// How many entries count up from 0.
    rising: usize,
    /// How many entries follow the pattern: those that rise, and then those that repeat the last of them.
    regular: usize,
    rest: Vec<u32>,
    capacity: usize,
}

impl BatchContainer for Offsets {
    type Owned = usize;
    type ReadItem<'a> = usize;

    fn into_owned(offset: Self::ReadItem<'_>) -> usize {
        offset
    }

    fn reborrow<'b, 'a: 'b>(offset: Self::ReadItem<'a>) -> Self::ReadItem<'b> {
        offset
    }

    #[inline]
    fn push_ref(&mut self, offset: usize) {
        if self.rest.is_empty() {
            if offset + 1 == self.rising || (offset == self.rising && offset == self.regular) {
                self.rising = offset + 1;
                self.regular += 1;
                return;
            }
            self.rest.reserve(self.capacity.saturating_sub(self.regular));
        }
        self.rest.push(u32::try_from(offset).expect("an index has fewer than 2³² rows"));
    }

    fn push_own(&mut self, offset: &usize) {
        self.push_ref(*offset);
    }

    fn clear(&mut self) {
        *self = Self::default();
    }

    fn with_capacity(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    fn merge_capacity(first: &Self, second: &Self) -> Self {
        Self::with_capacity(first.len() + second.len())
    }

    #[inline]
    fn index(&self, index: usize) -> usize {
        if index < self.regular { index.min(self.rising - 1) } else { self.rest[index - self.regular] as usize }
    }

    fn len(&self) -> usize {
        self.regular + self.rest.len()
    }
}
