//! The row-by-row part of a rule, between one operator and the next.

use smallvec::SmallVec;

use crate::ir::{Expression, Test};
use crate::record::INLINE;

/// Registers, in the order of the columns that they fill.
pub type Picks = SmallVec<[usize; INLINE]>;

/// Loads records into registers, filters and computes, and picks a new key and value.
///
/// In its expressions a variable is a register, and a text is already its symbol's number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transform {
    /// The widths of the key, the value, and a join's second value, which fill the first registers.
    pub widths: [usize; 3],
    pub operations: Vec<Operation>,
    pub key: Picks,
    pub value: Picks,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Test(Test),
    /// Fills the next register.
    Push(Expression),
}

impl Transform {
    pub fn identity(key: usize, value: usize) -> Self {
        Self {
            widths: [key, value, 0],
            operations: Vec::new(),
            key: (0..key).collect(),
            value: (key..key + value).collect(),
        }
    }

    pub fn register_count(&self) -> usize {
        let pushes = self.operations.iter().filter(|operation| matches!(operation, Operation::Push(_)));
        self.widths.iter().sum::<usize>() + pushes.count()
    }

    pub fn is_identity(&self) -> bool {
        self.operations.is_empty()
            && self.widths == [self.key.len(), self.value.len(), 0]
            && self.key.iter().chain(&self.value).copied().eq(0..self.key.len() + self.value.len())
    }
}
