//! Stops a rule that runs away.
//!
//! Nothing can interrupt a join from outside, so the operator unwinds its worker's thread, without a panic's message.

use std::panic;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::builtin::TEXT_LIMIT;
use crate::plan::{NodeId, Plan};
use crate::{EngineError, Options, Program};

/// What a worker unwinds with.
#[derive(Clone, Copy)]
pub enum Halt {
    Passed(Limit, NodeId),
    /// The engine was dropped, or another worker halted.
    Cancelled,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Rows,
    Rounds,
    Text,
    Derivations,
}

impl Halt {
    #[cold]
    pub fn raise(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

pub struct Limits {
    options: Options,
    /// For each node, the rows that it has joined in this commit.
    joined: Vec<AtomicU64>,
    is_cancelled: AtomicBool,
}

impl Limits {
    pub fn new(options: &Options, plan: &Plan) -> Self {
        let joined = plan.graph.entries.iter().map(|_| AtomicU64::new(0)).collect();
        Self { options: options.clone(), joined, is_cancelled: AtomicBool::new(false) }
    }

    pub fn start_commit(&self) {
        self.joined.iter().for_each(|count| count.store(0, Relaxed));
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn halt_if_cancelled(&self) {
        if self.is_cancelled.load(Relaxed) {
            Halt::Cancelled.raise();
        }
    }

    pub fn count_rows(&self, node: NodeId, rows: u64) {
        self.halt_if_cancelled();
        if self.joined[node.0].fetch_add(rows, Relaxed) + rows > self.options.row_limit {
            Halt::Passed(Limit::Rows, node).raise();
        }
    }

    pub fn check_round(&self, node: NodeId, round: u32) {
        if round > self.options.round_limit {
            Halt::Passed(Limit::Rounds, node).raise();
        }
    }

    pub fn error(&self, limit: Limit, node: NodeId, plan: &Plan, program: &Program) -> EngineError {
        let (relation, span) = plan.graph.entries[node.0].blame;
        let cause = match limit {
            Limit::Rows => format!("a rule joined more than {} rows", self.options.row_limit),
            Limit::Rounds => format!("it still grew after {} rounds of recursion", self.options.round_limit),
            Limit::Text => format!("a rule built a text of more than {TEXT_LIMIT} bytes"),
            Limit::Derivations => "a rule derives one row in too many ways to count".to_owned(),
        };
        EngineError { relation, span, message: format!("stopped `{}`: {cause}", program.relation(relation).name) }
    }
}
