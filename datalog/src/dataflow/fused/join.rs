//! Joins and negation outside a recursion. Each reads its smaller side whole, and those keys of the other.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::distinct::changes_of_presence;
use super::{Age, Index, consolidate};
use crate::dataflow::Changes;
use crate::dataflow::machine::Machine;
use crate::record::{Diff, Packed, Record};

/// The two may be one index.
pub fn join(indexes: &mut [Index], [left, right]: [usize; 2], machine: &mut Machine, output: &mut Changes) {
    for ages @ [left_age, right_age] in [[Age::Fresh, Age::Any], [Age::Old, Age::Fresh]] {
        if !indexes[if left_age == Age::Fresh { left } else { right }].has_fresh() {
            continue;
        }
        let is_swapped = indexes[right].size(right_age) < indexes[left].size(left_age);
        let [(small, small_age), (large, large_age)] = in_order([(left, ages[0]), (right, ages[1])], is_swapped);
        let mut few = Vec::new();
        indexes[small].read(small_age, |record, diff| few.push((record, diff)));
        pair(few, &mut indexes[large], large_age, |key, matched| {
            let [(a, a_diff), (b, b_diff)] = in_order(matched, is_swapped);
            output.extend(machine.join([key, a, b], a_diff, b_diff));
        });
    }
}

fn in_order<T>([first, second]: [T; 2], is_swapped: bool) -> [T; 2] {
    if is_swapped { [second, first] } else { [first, second] }
}

/// Gives each key with a value from `few` and one from `many`.
fn pair(mut few: Changes, many: &mut Index, age: Age, mut emit: impl FnMut(Packed, [(Packed, Diff); 2])) {
    let mut places = places_of_keys(&mut few);
    // Copies of a record are added up before they meet several others, or they would multiply from join to join.
    let mut multiplying = FxHashMap::<Record, Diff>::default();
    many.read_keys(age, &mut places, |record, diff, place| match few[place.clone()] {
        [((key, value), count)] => emit(key, [(value, count), (record.1, diff)]),
        _ => *multiplying.entry(record).or_default() += diff,
    });
    for ((key, value), diff) in multiplying.into_iter().filter(|(_, diff)| *diff != 0) {
        for &((_, other), count) in &few[places[&key].clone()] {
            emit(key, [(other, count), (value, diff)]);
        }
    }
}

/// Sorts the rows only if some share a key.
fn places_of_keys(rows: &mut Changes) -> FxHashMap<Packed, Range<usize>> {
    let mut places = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    if !rows.iter().enumerate().all(|(at, row)| places.insert(row.0.0, at..at + 1).is_none()) {
        consolidate(rows);
        places = FxHashMap::default();
        for (at, row) in rows.iter().enumerate() {
            places.entry(row.0.0).or_insert(at..at).end = at + 1;
        }
    }
    places
}

/// The rows of `left` whose key is not in `right`.
pub fn antijoin(indexes: &mut [Index], [left, right]: [usize; 2], machine: &mut Machine, output: &mut Changes) {
    let mut emit = |(key, value): Record, diff: Diff| {
        output.extend(machine.run([key, value, Packed::default()]).map(|record| (record, diff)));
    };
    if indexes[left].has_fresh() {
        let mut blockers = FxHashMap::<Packed, Diff>::default();
        if indexes[right].size(Age::Any) < indexes[left].size(Age::Fresh) {
            indexes[right].read(Age::Any, |(key, _), diff| *blockers.entry(key).or_default() += diff);
        } else {
            indexes[left].read(Age::Fresh, |(key, _), _| _ = blockers.insert(key, 0));
            indexes[right].read_keys(Age::Any, &mut blockers, |_, diff, count| *count += diff);
        }
        indexes[left].read(Age::Fresh, |record, diff| {
            if blockers.get(&record.0).is_none_or(|count| *count == 0) {
                emit(record, diff);
            }
        });
    }
    if indexes[right].has_fresh() && indexes[left].size(Age::Old) > 0 {
        let changes = changes_of_presence(&mut indexes[right]).into_iter();
        let mut freed = changes.map(|((key, _), diff)| (key, -diff)).collect();
        indexes[left].read_keys(Age::Old, &mut freed, |record, diff, sign| emit(record, diff * *sign));
    }
}
