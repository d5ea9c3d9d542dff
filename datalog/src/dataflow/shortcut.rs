//! Nearly every transform only compares columns and picks some. That needs no interpreter.

use smallvec::SmallVec;

use crate::Value;
use crate::ir::{Expression, Predicate, Test};
use crate::plan::{Operation, Transform};
use crate::record::{INLINE, Packed, Record};

/// The slots hold the three parts, and then constants. The last constant is zero.
const CONSTANTS: usize = 3 * INLINE;
const SLOTS: usize = 16;
const ZERO: u8 = SLOTS as u8 - 1;

#[derive(Clone, Copy)]
pub struct Shortcut {
    constants: [Value; INLINE],
    /// Two slots, and whether they must be equal.
    tests: [(u8, u8, bool); 3],
    key: [u8; INLINE],
    value: [u8; INLINE],
}

impl Shortcut {
    pub fn of(transform: &Transform) -> Option<Self> {
        let mut widths = transform.widths.into_iter().chain([transform.key.len(), transform.value.len()]);
        if widths.any(|width| width > INLINE) {
            return None;
        }
        let mut made =
            Self { constants: [0; INLINE], tests: [(ZERO, ZERO, true); 3], key: [ZERO; INLINE], value: [ZERO; INLINE] };
        let parts = transform.widths.into_iter().zip([0, INLINE, 2 * INLINE]);
        let mut slots: SmallVec<[u8; SLOTS]> =
            parts.flat_map(|(width, start)| (start..start + width).map(|it| it as u8)).collect();
        let (mut tests, mut constants) = (made.tests.iter_mut(), made.constants.iter_mut().zip(CONSTANTS as u8..ZERO));
        for operation in &transform.operations {
            let mut slot = |expression: &Expression| match expression {
                Expression::Variable(register) => Some(slots[register.0]),
                Expression::Number(number) => constants.next().map(|(constant, slot)| {
                    *constant = *number as Value;
                    slot
                }),
                _ => None,
            };
            match operation {
                Operation::Test(Test { predicate: Predicate::Equal, negated, operands: [left, right] }) => {
                    *tests.next()? = (slot(left)?, slot(right)?, !negated);
                }
                Operation::Push(expression) => {
                    let pushed = slot(expression)?;
                    slots.push(pushed);
                }
                Operation::Test(_) => return None,
            }
        }
        for (picked, registers) in [(&mut made.key, &transform.key), (&mut made.value, &transform.value)] {
            picked.iter_mut().zip(registers).for_each(|(slot, &register)| *slot = slots[register]);
        }
        Some(made)
    }

    #[inline(always)]
    fn load(&self, [first, second, third]: [Packed; 3]) -> impl Fn(u8) -> Value {
        let slots = [first.values(), second.values(), third.values(), self.constants];
        move |slot| slots.as_flattened()[usize::from(slot) % SLOTS]
    }

    #[inline(always)]
    pub fn run(&self, parts: [Packed; 3]) -> Option<Record> {
        let at = self.load(parts);
        let passes = self.tests.iter().all(|&(left, right, is_equal)| (at(left) == at(right)) == is_equal);
        let pack = |[a, b, c, d]: [u8; INLINE]| Packed::new([at(a), at(b), at(c), at(d)]);
        passes.then(|| (pack(self.key), pack(self.value)))
    }

    /// The columns of the key that a record would get.
    #[inline(always)]
    pub fn key_of(&self, (key, value): Record) -> [Value; INLINE] {
        let (at, [a, b, c, d]) = (self.load([key, value, Packed::default()]), self.key);
        [at(a), at(b), at(c), at(d)]
    }
}
