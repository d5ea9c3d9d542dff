//! What a reduction makes of the values of one key.

use crate::plan::Reduction;
use crate::record::{Diff, Packed};
use crate::{Symbols, Value, builtin};

/// The group must be consolidated, and not empty.
pub fn fold(reduction: Reduction, group: &[(Packed, Diff)], symbols: &dyn Symbols, output: &mut Vec<(Packed, Diff)>) {
    let single = |value: Value| Packed::new([value, 0, 0, 0]);
    let targets = group.iter().map(|(packed, _)| packed.values()[0]);
    let by = |order| move |left: &Value, right: &Value| builtin::compare(order, *left, *right, symbols);
    match reduction {
        Reduction::Distinct => output.extend(group.iter().map(|(value, _)| (*value, 1))),
        Reduction::Sum => {
            let terms = targets.zip(group).map(|(target, (_, count))| target.wrapping_mul(*count as Value));
            output.extend([(single(terms.fold(0, Value::wrapping_add)), 1), (single(0), -1)]);
        }
        Reduction::Min(order) => output.extend(targets.min_by(by(order)).map(|least| (single(least), 1))),
        Reduction::Max(order) => output.extend(targets.max_by(by(order)).map(|greatest| (single(greatest), 1))),
    }
}
