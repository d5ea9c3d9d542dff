//! Gathers the updates of an index, and sorts them once, when their time is complete.

use differential_dataflow::batcher::merge::Sealer;
use differential_dataflow::batcher::{Batcher, Extract};
use differential_dataflow::trace::implementations::BatchContainer;
use differential_dataflow::trace::implementations::ord_neu::OrdValBatch;
use timely::progress::Antichain;
use timely::progress::frontier::AntichainRef;

use super::machine::{self, Machine};
use super::storage::{Builder, Layout, Narrow};
use super::{Time, Updates};
use crate::record::{Diff, Record};

/// Stores its updates tightly, since all the indexes of a large relation wait with their copies at once.
pub struct Sorter<T> {
    machines: Vec<Machine>,
    keys: Narrow,
    values: Narrow,
    /// A time and a diff, and the position up to which the updates have them.
    runs: Vec<(T, Diff, usize)>,
    /// The least times that the last extraction left.
    retained: Antichain<T>,
}

impl<T: Time> Sorter<T> {
    /// Updates go through the machines first, if there are any.
    pub fn new(machines: Vec<Machine>) -> Self {
        Self {
            machines,
            keys: Narrow::default(),
            values: Narrow::default(),
            runs: Vec::new(),
            retained: Antichain::new(),
        }
    }

    fn push(&mut self, ((key, value), time, diff): (Record, T, Diff)) {
        self.keys.push_ref(key);
        self.values.push_ref(value);
        match self.runs.last_mut() {
            Some(run) if (run.0, run.1) == (time, diff) => run.2 += 1,
            _ => self.runs.push((time, diff, self.keys.len())),
        }
    }

    /// Takes the updates before `upper`, and keeps the others.
    fn take_before(&mut self, upper: AntichainRef<'_, T>) -> Updates<T> {
        let (keys, values) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.values));
        let mut ready = Vec::with_capacity(keys.len());
        let mut start = 0;
        self.retained.clear();
        for (time, diff, end) in std::mem::take(&mut self.runs) {
            let updates = (start..end).map(|index| ((keys.index(index), values.index(index)), time, diff));
            if upper.less_equal(&time) {
                self.retained.insert(time);
                updates.for_each(|update| self.push(update));
            } else {
                ready.extend(updates);
            }
            start = end;
        }
        ready
    }
}

impl<T: Time> Batcher<Updates<T>> for Sorter<T> {
    fn insert(&mut self, updates: &mut Updates<T>) {
        machine::transform(&mut self.machines, updates);
        std::mem::take(updates).into_iter().for_each(|update| self.push(update));
    }
}

impl<T: Time> Extract for Sorter<T> {
    type Time = T;
    type Output = OrdValBatch<Layout<T>>;

    fn extract<'a>(&'a mut self, upper: AntichainRef<'_, T>) -> (Option<Self::Output>, AntichainRef<'a, T>) {
        let mut ready = self.take_before(upper);
        consolidate(&mut ready);
        (Builder::seal(&mut vec![ready]), self.retained.borrow())
    }
}

fn consolidate<T: Time>(updates: &mut Updates<T>) {
    updates.sort_unstable_by_key(|&((key, value), time, _)| (key.rank(), value.rank(), time));
    updates.dedup_by(|later, first| {
        let is_same = (later.0, later.1) == (first.0, first.1);
        if is_same {
            first.2 += later.2;
        }
        is_same
    });
    updates.retain(|update| update.2 != 0);
}
