//! Runs a transform on one record after another.

use std::sync::Arc;

use super::limits::{Halt, Limit};
use super::{Shared, Time, Updates};
use crate::Value;
use crate::builtin::{Evaluator, NoValue};
use crate::plan::{NodeId, Operation, Transform};
use crate::record::{Diff, INLINE, Packed, Record};

/// Rows that a join counts by itself before it adds them to the commit's count.
const COUNTING_STRIDE: u64 = 256;

/// Leaves room to add up counts without overflow.
const DERIVATION_LIMIT: u64 = 1 << 52;

pub struct Machine {
    shared: Arc<Shared>,
    node: NodeId,
    transform: Transform,
    evaluator: Evaluator,
    registers: Vec<Value>,
    /// The registers of the new key and value, unless some record overflows. The last register stays zero.
    picks: Option<[[usize; INLINE]; 2]>,
    joined: u64,
}

/// Replaces each update with what the machines make of it. With no machines it stays as it is.
pub fn transform<T: Time>(machines: &mut [Machine], updates: &mut Updates<T>) {
    let run = |machine: &mut Machine, (key, value): Record| machine.run([key, value, Packed::default()]);
    match machines {
        [] => {}
        [machine] => updates.retain_mut(|update| run(machine, update.0).map(|record| update.0 = record).is_some()),
        _ => {
            for (record, time, diff) in std::mem::take(updates) {
                updates.extend(machines.iter_mut().filter_map(|machine| Some((run(machine, record)?, time, diff))));
            }
        }
    }
}

impl Machine {
    pub fn new(shared: &Arc<Shared>, node: NodeId, transform: &Transform) -> Self {
        let zero = transform.register_count() + INLINE;
        let outputs = [&transform.key, &transform.value];
        let fits = transform.widths.into_iter().chain(outputs.map(Vec::len)).all(|width| width <= INLINE);
        let padded = |picks: &Vec<_>| std::array::from_fn(|at| picks.get(at).copied().unwrap_or(zero));
        Self {
            shared: shared.clone(),
            node,
            transform: transform.clone(),
            evaluator: Evaluator::new(shared.limits.texts.clone()),
            registers: vec![0; zero + 1],
            picks: fits.then(|| outputs.map(padded)),
            joined: 0,
        }
    }

    pub fn has_tests(&self) -> bool {
        self.transform.operations.iter().any(|operation| matches!(operation, Operation::Test(_)))
    }

    #[inline(always)]
    pub fn run(&mut self, parts: [Packed; 3]) -> Option<Record> {
        let Some(picks) = self.picks else { return self.run_wide(parts) };
        let [key, value, _] = self.transform.widths;
        for (part, start) in parts.into_iter().zip([0, key, key + value]) {
            self.registers[start..start + INLINE].copy_from_slice(&part.values());
        }
        if !self.transform.operations.is_empty() {
            self.operate()?;
        }
        let pack = |[a, b, c, d]: [usize; INLINE]| {
            Packed::new([self.registers[a], self.registers[b], self.registers[c], self.registers[d]])
        };
        Some((pack(picks[0]), pack(picks[1])))
    }

    fn run_wide(&mut self, parts: [Packed; 3]) -> Option<Record> {
        let mut filled = 0;
        for (part, width) in parts.into_iter().zip(self.transform.widths) {
            self.shared.overflow.unpack(part, width, &mut self.registers[filled..]);
            filled += width;
        }
        self.operate()?;
        let pack = |picks| self.shared.overflow.pack(&self.registers, picks);
        Some((pack(&self.transform.key), pack(&self.transform.value)))
    }

    /// `None` if the record does not pass.
    fn operate(&mut self) -> Option<()> {
        let mut filled: usize = self.transform.widths.iter().sum();
        for operation in &self.transform.operations {
            let passed = match operation {
                Operation::Test(test) => self.evaluator.holds(test, &self.registers),
                Operation::Push(expression) => self.evaluator.value(expression, &self.registers).map(|value| {
                    self.registers[filled] = value;
                    filled += 1;
                    true
                }),
            };
            self.shared.limits.check_texts(self.node);
            match passed {
                Ok(true) => {}
                Ok(false) | Err(NoValue::Undefined) => return None,
                Err(NoValue::TextTooLong) => Halt(Limit::Text, self.node).raise(),
            }
        }
        Some(())
    }

    /// Runs on one match of a join, within the limits.
    #[inline]
    pub fn join(&mut self, parts: [Packed; 3], left: Diff, right: Diff) -> Option<(Record, Diff)> {
        self.joined += 1;
        if self.joined.is_multiple_of(COUNTING_STRIDE) {
            self.shared.limits.count_rows(Limit::JoinedRows, self.node, COUNTING_STRIDE);
        }
        let diff = left.saturating_mul(right);
        if diff.unsigned_abs() > DERIVATION_LIMIT {
            Halt(Limit::Derivations, self.node).raise();
        }
        Some((self.run(parts)?, diff))
    }
}
