//! Counts reduced to one, outside a recursion.

use rustc_hash::FxHashMap;

use super::{Age, Index};
use crate::dataflow::Changes;
use crate::record::{Diff, Record};

/// 1 for each record that this commit brings into the index, and -1 for each that it takes out.
pub fn changes_of_presence(index: &mut Index) -> Changes {
    let mut changes = Changes::with_capacity(index.size(Age::Fresh));
    let mut positions = FxHashMap::<Record, usize>::with_capacity_and_hasher(changes.capacity(), Default::default());
    index.read(Age::Fresh, |record, diff| {
        let position = *positions.entry(record).or_insert(changes.len());
        match changes.get_mut(position) {
            Some(change) => change.1 += diff,
            None => changes.push((record, diff)),
        }
    });
    let mut old_counts: Vec<Diff> = vec![0; changes.len()];
    if index.size(Age::Old) > 0 {
        let mut keys = changes.iter().map(|((key, _), _)| (*key, ())).collect();
        index.read_keys(Age::Old, &mut keys, |record, diff, ()| {
            positions.get(&record).into_iter().for_each(|&position| old_counts[position] += diff);
        });
    }
    for ((_, diff), old) in changes.iter_mut().zip(old_counts) {
        *diff = Diff::from(old + *diff != 0) - Diff::from(old != 0);
    }
    changes.retain(|(_, diff)| *diff != 0);
    changes
}
