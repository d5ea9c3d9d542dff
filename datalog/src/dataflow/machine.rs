//! Runs a transform on one record after another.

use std::sync::Arc;

use super::limits::{Halt, Limit};
use super::shortcut::Shortcut;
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
    transform: Arc<Transform>,
    shortcut: Option<Shortcut>,
    /// Made when the first record needs it.
    state: Option<Box<(Evaluator, Vec<Value>)>>,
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
    pub fn new(shared: &Arc<Shared>, node: NodeId, transform: &Arc<Transform>) -> Self {
        let shortcut = Shortcut::of(transform);
        Self { shared: shared.clone(), node, transform: transform.clone(), shortcut, state: None, joined: 0 }
    }

    pub fn has_tests(&self) -> bool {
        self.transform.operations.iter().any(|operation| matches!(operation, Operation::Test(_)))
    }

    pub fn shortcut(&self) -> Option<Shortcut> {
        self.shortcut
    }

    /// `None` if the record does not pass.
    #[inline(always)]
    pub fn run(&mut self, parts: [Packed; 3]) -> Option<Record> {
        match &self.shortcut {
            Some(shortcut) => shortcut.run(parts),
            None => self.interpret(parts),
        }
    }

    fn interpret(&mut self, parts: [Packed; 3]) -> Option<Record> {
        let Self { shared, transform, node, .. } = self;
        let new =
            || Box::new((Evaluator::new(shared.limits.texts.clone()), vec![0; transform.register_count() + INLINE]));
        let (evaluator, registers) = &mut **self.state.get_or_insert_with(new);
        let mut filled = 0;
        for (part, width) in parts.into_iter().zip(transform.widths) {
            shared.overflow.unpack(part, width, &mut registers[filled..]);
            filled += width;
        }
        for operation in &transform.operations {
            let passed = match operation {
                Operation::Test(test) => evaluator.holds(test, registers),
                Operation::Push(expression) => evaluator.value(expression, registers).map(|value| {
                    registers[filled] = value;
                    filled += 1;
                    true
                }),
            };
            shared.limits.check_texts(*node);
            match passed {
                Ok(true) => {}
                Ok(false) | Err(NoValue::Undefined) => return None,
                Err(NoValue::TextTooLong) => Halt(Limit::Text, *node).raise(),
            }
        }
        Some((shared.overflow.pack(registers, &transform.key), shared.overflow.pack(registers, &transform.value)))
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
