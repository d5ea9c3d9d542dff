//! Counts reduced to one, outside a recursion.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;

use super::{Age, Index};
use crate::dataflow::Changes;
use crate::record::{Diff, Record};

/// 1 for each record that this commit brings into the index, and -1 for each that it takes out.
pub fn changes_of_presence(index: &mut Index) -> Changes {
    // The table holds only positions, since most of a large run's memory would otherwise be here.
    let (mut changes, mut positions) = (Changes::new(), HashTable::<u32>::with_capacity(index.size(Age::Fresh)));
    let hash = |record: Record| FxBuildHasher.hash_one(record);
    index.read(Age::Fresh, |record, diff| {
        let at = |position: &u32| changes[*position as usize].0;
        match positions.entry(hash(record), |it| at(it) == record, |it| hash(at(it))) {
            Entry::Occupied(known) => changes[*known.get() as usize].1 += diff,
            Entry::Vacant(free) => {
                free.insert(changes.len() as u32);
                changes.push((record, diff));
            }
        }
    });
    let mut old_counts: Vec<Diff> = vec![0; changes.len()];
    if index.size(Age::Old) > 0 {
        let mut keys = changes.iter().map(|((key, _), _)| (*key, ())).collect();
        index.read_keys(Age::Old, &mut keys, |record, diff, ()| {
            let position = positions.find(hash(record), |&it| changes[it as usize].0 == record);
            position.into_iter().for_each(|&position| old_counts[position as usize] += diff);
        });
    }
    for ((_, diff), old) in changes.iter_mut().zip(old_counts) {
        *diff = Diff::from(old + *diff != 0) - Diff::from(old != 0);
    }
    changes.retain(|(_, diff)| *diff != 0);
    changes
}
