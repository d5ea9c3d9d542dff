//! The one shape of data in the dataflow. A single shape means that differential's operators compile once.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{MAX_COLUMNS, Row, Value};

/// The values that fit in a [`Packed`].
pub const INLINE: usize = 4;

/// Four values, which compare as two words. Those not in use are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Packed(u64, u64);

/// A key and a value. A relation's row has its first four columns in the key and the rest in the value.
pub type Record = (Packed, Packed);

/// By how much a record's count changes.
pub type Diff = i64;

impl Packed {
    #[inline]
    pub fn new([a, b, c, d]: [Value; INLINE]) -> Self {
        Self(u64::from(a) << 32 | u64::from(b), u64::from(c) << 32 | u64::from(d))
    }

    /// The same order as one number, which compares without branches.
    #[inline]
    pub fn rank(self) -> u128 {
        u128::from(self.0) << 64 | u128::from(self.1)
    }

    #[inline]
    pub fn values(self) -> [Value; INLINE] {
        [(self.0 >> 32) as Value, self.0 as Value, (self.1 >> 32) as Value, self.1 as Value]
    }
}

pub fn to_record(row: &[Value]) -> Record {
    let half = |start: usize| Packed::new(std::array::from_fn(|index| row.get(start + index).copied().unwrap_or(0)));
    (half(0), half(INLINE))
}

pub fn to_row((key, value): Record, width: usize) -> Row {
    let mut values = [0; MAX_COLUMNS];
    values[..INLINE].copy_from_slice(&key.values());
    values[INLINE..].copy_from_slice(&value.values());
    Row::new(&values[..width])
}

/// Holds the rare key or value of more than four columns: its last slot is then the number of its packed remainder.
#[derive(Default)]
pub struct Overflow(RwLock<Remainders>);

#[derive(Default)]
struct Remainders {
    numbers: FxHashMap<Packed, Value>,
    by_number: Vec<Packed>,
}

impl Overflow {
    #[inline]
    pub fn pack(&self, registers: &[Value], picks: &[usize]) -> Packed {
        let mut values = [0; INLINE];
        for (value, &pick) in values.iter_mut().zip(picks) {
            *value = registers[pick];
        }
        if picks.len() > INLINE {
            values[INLINE - 1] = self.number(registers, &picks[INLINE - 1..]);
        }
        Packed::new(values)
    }

    #[cold]
    fn number(&self, registers: &[Value], picks: &[usize]) -> Value {
        let remainder = self.pack(registers, picks);
        let Remainders { numbers, by_number } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        *numbers.entry(remainder).or_insert_with(|| {
            by_number.push(remainder);
            by_number.len() as Value - 1
        })
    }

    /// Writes `width` values, and may overwrite up to four more after them.
    #[inline]
    pub fn unpack(&self, packed: Packed, width: usize, registers: &mut [Value]) {
        registers[..INLINE].copy_from_slice(&packed.values());
        if width > INLINE {
            self.unpack_remainder(width - (INLINE - 1), &mut registers[INLINE - 1..]);
        }
    }

    #[cold]
    fn unpack_remainder(&self, width: usize, registers: &mut [Value]) {
        let remainder = self.0.read().unwrap_or_else(PoisonError::into_inner).by_number[registers[0] as usize];
        self.unpack(remainder, width, registers);
    }
}
