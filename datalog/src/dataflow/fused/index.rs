//! An index outside a recursion: a differential trace, and the updates that are not yet sorted into it.
//!
//! Most indexes are joined with few rows or none, so for a single run it is cheaper to scan them than to sort them.

use std::rc::Rc;

use differential_dataflow::trace::{Cursor, Description, Navigable, Span, Trace, TraceReader};
use rustc_hash::FxHashMap;
use timely::dataflow::operators::generic::OperatorInfo;
use timely::progress::Antichain;

use super::sieve::Sieve;
use super::{Chunk, Feed};
use crate::dataflow::Epoch;
use crate::dataflow::sorter::sorted;
use crate::dataflow::storage::{Batch, Spine};
use crate::record::{Diff, Packed, Record};

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    /// From this commit.
    Fresh,
    Old,
    Any,
}

#[derive(Default)]
pub struct Index {
    feeds: Vec<Feed>,
    /// Each with the feed that it has yet to go through.
    unsorted: Vec<(usize, Chunk)>,
    first_fresh: usize,
    /// The trace, and the number of batches that it was given. Updates have no time there, so that they cancel.
    trace: Option<(Box<Spine<Epoch>>, Epoch)>,
}

impl Index {
    pub fn new(feeds: Vec<Feed>) -> Self {
        Self { feeds, ..Self::default() }
    }

    /// Starts a commit with its feeds' changes.
    pub fn take_in(&mut self, streams: &[Vec<Chunk>]) {
        self.first_fresh = self.unsorted.len();
        for (number, feed) in self.feeds.iter().enumerate() {
            self.unsorted.extend(streams[feed.input.0].iter().map(|chunk| (number, chunk.clone())));
        }
    }

    fn unsorted(&self, age: Age) -> std::ops::Range<usize> {
        match age {
            Age::Fresh => self.first_fresh..self.unsorted.len(),
            Age::Old => 0..self.first_fresh,
            Age::Any => 0..self.unsorted.len(),
        }
    }

    fn for_each_batch(&self, age: Age, mut visit: impl FnMut(&Batch<Epoch>)) {
        if let Some((trace, _)) = self.trace.as_ref().filter(|_| age != Age::Fresh) {
            trace.map_spans(|span| span.inner.iter().for_each(&mut visit));
        }
    }

    pub fn has_fresh(&self) -> bool {
        self.first_fresh < self.unsorted.len()
    }

    /// About how many updates there are. It is zero only if there are none.
    pub fn size(&self, age: Age) -> usize {
        let unsorted = self.unsorted[self.unsorted(age)].iter();
        let mut size = unsorted.map(|(feed, chunk)| self.feeds[*feed].expected_of(chunk.len())).sum();
        self.for_each_batch(age, |batch| size += batch.updates);
        size
    }

    fn read_unsorted(&mut self, age: Age, mut visit: impl FnMut(Record, Diff)) {
        for (feed, chunk) in &self.unsorted[self.unsorted(age)] {
            self.feeds[*feed].pass(chunk, &mut visit);
        }
    }

    /// A record may come several times.
    pub fn read(&mut self, age: Age, mut visit: impl FnMut(Record, Diff)) {
        self.read_unsorted(age, &mut visit);
        self.for_each_batch(age, |batch| {
            let mut cursor = batch.cursor();
            while let Some(key) = cursor.get_key(batch) {
                read_values(&mut cursor, batch, |value, diff| visit((key, value), diff));
                cursor.step_key(batch);
            }
        });
    }

    /// Reads the records that have one of these keys, each with what the table has for its key.
    pub fn read_keys<T>(
        &mut self,
        age: Age,
        keys: &mut FxHashMap<Packed, T>,
        mut visit: impl FnMut(Record, Diff, &mut T),
    ) {
        if keys.is_empty() {
            return;
        }
        let unsorted = &self.unsorted[self.unsorted(age)];
        let sieve = (!unsorted.is_empty()).then(|| Sieve::of(keys.keys()));
        for (sieve, (feed, chunk)) in sieve.iter().cycle().zip(unsorted) {
            self.feeds[*feed].pass_sieved(chunk, sieve, |record, diff| {
                if let Some(entry) = keys.get_mut(&record.0) {
                    visit(record, diff, entry);
                }
            });
        }
        self.for_each_batch(age, |batch| {
            for (&key, entry) in keys.iter_mut() {
                let mut cursor = batch.cursor();
                cursor.seek_key(batch, key);
                if cursor.get_key(batch) == Some(key) {
                    read_values(&mut cursor, batch, |value, diff| visit((key, value), diff, entry));
                }
            }
        });
    }

    /// Sorts all updates into the trace, so that later commits find a key without a scan.
    pub fn settle(&mut self) {
        if self.unsorted.is_empty() {
            return;
        }
        let mut updates = Vec::new();
        self.read_unsorted(Age::Any, |record, diff| updates.push((record, 0, diff)));
        (self.unsorted, self.first_fresh) = (Vec::new(), 0);
        let Some(batch) = sorted(updates) else { return };
        let new_trace = || (Box::new(Spine::new(OperatorInfo::new(0, 0, [].into()), None, None)), 0);
        let (trace, count) = self.trace.get_or_insert_with(new_trace);
        let [lower, upper, since] = [*count, *count + 1, 0].map(Antichain::from_elem);
        trace.set_physical_compaction(upper.borrow());
        trace.insert(Span::new(Description::new(lower, upper, since), Some(Rc::new(batch))));
        *count += 1;
    }
}

fn read_values(
    cursor: &mut <Batch<Epoch> as Navigable>::Cursor,
    batch: &Batch<Epoch>,
    mut visit: impl FnMut(Packed, Diff),
) {
    while let Some(value) = cursor.get_val(batch) {
        cursor.map_times(batch, |_, &diff| visit(value, diff));
        cursor.step_val(batch);
    }
}
