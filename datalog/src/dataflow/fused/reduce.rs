//! Aggregates outside a recursion: each group that changes takes back its old result, and gives its new one.

use rustc_hash::FxHashMap;

use super::{Age, Index, consolidate};
use crate::Symbols;
use crate::dataflow::Changes;
use crate::dataflow::fold::fold;
use crate::plan::Reduction;

pub fn reduce(index: &mut Index, reduction: Reduction, symbols: &dyn Symbols, output: &mut Changes) {
    let (mut before, mut now) = (Vec::new(), Vec::new());
    index.read(Age::Fresh, |record, diff| now.push((record, diff)));
    if index.size(Age::Old) > 0 {
        let mut keys: FxHashMap<_, _> = now.iter().map(|((key, _), _)| (*key, ())).collect();
        index.read_keys(Age::Old, &mut keys, |record, diff, ()| before.push((record, diff)));
        now.extend(&before);
    }
    let (mut values, mut results) = (Vec::new(), Vec::new());
    for (mut rows, sign) in [(before, -1), (now, 1)] {
        consolidate(&mut rows);
        for group in rows.chunk_by(|a, b| a.0.0 == b.0.0) {
            values.clear();
            values.extend(group.iter().map(|&((_, value), count)| (value, count)));
            fold(reduction, &values, symbols, &mut results);
            output.extend(results.drain(..).map(|(value, diff)| ((group[0].0.0, value), diff * sign)));
        }
    }
}
