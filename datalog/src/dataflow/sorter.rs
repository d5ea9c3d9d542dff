//! Gathers the updates of an index, and sorts them once, when their time is complete.

use differential_dataflow::batcher::merge::Sealer;
use differential_dataflow::batcher::{Batcher, Extract};
use differential_dataflow::trace::implementations::ord_neu::OrdValBatch;
use timely::progress::Antichain;
use timely::progress::frontier::AntichainRef;

use super::machine::{self, Machine};
use super::storage::{Builder, Layout};
use super::{Time, Updates};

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
    updates.sort_unstable_by_key(|&((key, value), time, _)| (key.rank(), value.rank(), time));
    updates.dedup_by(|later, first| {
        let is_same = (later.0, later.1) == (first.0, first.1);
        if is_same {
            first.2 += later.2;
        }
        is_same
    });
    updates.retain(|update| update.2 != 0);
    Builder::seal(&mut vec![updates])
}
