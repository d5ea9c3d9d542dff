//! Gathers the updates of an index, and sorts them once, when their time is complete.

use differential_dataflow::batcher::merge::Sealer;
use differential_dataflow::batcher::{Batcher, Extract};
use differential_dataflow::trace::implementations::ord_neu::OrdValBatch;
use timely::progress::Antichain;
use timely::progress::frontier::AntichainRef;

use super::machine::{self, Machine};
use super::storage::{Builder, Layout};
use super::{Time, Updates};
use crate::record::Diff;

pub struct Sorter<T> {
    machines: Vec<Machine>,
    updates: Updates<T>,
    /// The least times that the last extraction left.
    retained: Antichain<T>,
}

impl<T: Time> Sorter<T> {
    /// Updates go through the machines first, if there are any.
    pub fn new(machines: Vec<Machine>) -> Self {
        Self { machines, updates: Vec::new(), retained: Antichain::new() }
    }
}

impl<T: Time> Batcher<Updates<T>> for Sorter<T> {
    fn insert(&mut self, updates: &mut Updates<T>) {
        machine::transform(&mut self.machines, updates);
        match self.updates.is_empty() {
            true => self.updates = std::mem::take(updates),
            false => self.updates.extend(std::mem::take(updates)),
        }
    }
}

impl<T: Time> Extract for Sorter<T> {
    type Time = T;
    type Output = OrdValBatch<Layout<T>>;

    fn extract<'a>(&'a mut self, upper: AntichainRef<'_, T>) -> (Option<Self::Output>, AntichainRef<'a, T>) {
        let mut ready = std::mem::take(&mut self.updates);
        self.updates.extend(ready.extract_if(.., |update| upper.less_equal(&update.1)));
        self.retained = self.updates.iter().map(|update| update.1).collect();
        (sorted(ready), self.retained.borrow())
    }
}

/// `None` if the updates cancel out.
pub fn sorted<T: Time>(mut updates: Updates<T>) -> Option<OrdValBatch<Layout<T>>> {
    consolidate_by(&mut updates, |&((key, value), time, _)| (key.rank(), value.rank(), time), |update| &mut update.2);
    Builder::seal(&mut vec![updates])
}

/// Sorts, adds up equal updates and drops those that cancel. Differential's own sort is slower, as it keeps ties in order.
pub fn consolidate_by<U, K: Ord>(updates: &mut Vec<U>, key: impl Fn(&U) -> K, diff: impl Fn(&mut U) -> &mut Diff) {
    updates.sort_unstable_by_key(&key);
    updates.dedup_by(|later, first| {
        let is_same = key(later) == key(first);
        if is_same {
            *diff(first) += *diff(later);
        }
        is_same
    });
    updates.retain_mut(|update| *diff(update) != 0);
}
