//! A Bloom filter of keys, by which a scan passes over most records without transforming them.

use crate::Value;
use crate::record::{INLINE, Packed};

const BITS_PER_KEY: usize = 16;

pub struct Sieve(Vec<u64>);

impl Sieve {
    pub fn of<'a>(keys: impl ExactSizeIterator<Item = &'a Packed>) -> Self {
        let mut sieve = Self(vec![0; (keys.len() * BITS_PER_KEY / 64).next_power_of_two().max(16)]);
        for key in keys {
            let (word, bit) = sieve.place(key.values());
            sieve.0[word] |= bit;
        }
        sieve
    }

    #[inline(always)]
    pub fn may_contain(&self, key: [Value; INLINE]) -> bool {
        let (word, bit) = self.place(key);
        self.0[word] & bit != 0
    }

    #[inline(always)]
    fn place(&self, [a, b, c, d]: [Value; INLINE]) -> (usize, u64) {
        let sum = u64::from(a) + (u64::from(b) << 10) + (u64::from(c) << 20) + (u64::from(d) << 30);
        let hash = sum.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> 32) as usize & (self.0.len() - 1), 1 << (hash >> 58))
    }
}
