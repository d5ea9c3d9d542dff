//! Stops a rule that runs away.
//!
//! Nothing can interrupt a join from outside, so the operator unwinds the worker's thread, without a panic's message.

use std::panic;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::builtin::TEXT_LIMIT;
use crate::plan::{NodeId, Plan};
use crate::{EngineError, Options, Program, Symbols, Value};

/// The most new text that all rules together may build in one commit.
const TEXT_MEGABYTES: u64 = 256;

/// What the worker unwinds with.
#[derive(Clone, Copy)]
pub struct Halt(pub Limit, pub NodeId);

#[derive(Clone, Copy)]
pub enum Limit {
    JoinedRows,
    DerivedRows,
    Rounds,
    Text,
    TextBytes,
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
    /// For each node, the rows that it has made in this commit.
    rows: Vec<AtomicU64>,
    pub texts: Arc<BuiltTexts>,
}

/// The symbols as rules see them. It adds up the distinct texts that they build in a commit, which are never freed.
pub struct BuiltTexts {
    symbols: Arc<dyn Symbols>,
    seen: Mutex<FxHashSet<Value>>,
    bytes: AtomicU64,
}

impl Symbols for BuiltTexts {
    fn intern(&self, text: &str) -> Value {
        let symbol = self.symbols.intern(text);
        if self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(symbol) {
            self.bytes.fetch_add(text.len() as u64, Relaxed);
        }
        symbol
    }

    fn resolve(&self, symbol: Value) -> &str {
        self.symbols.resolve(symbol)
    }
}

impl Limits {
    pub fn new(options: &Options, plan: &Plan, symbols: Arc<dyn Symbols>) -> Self {
        let rows = plan.graph.entries.iter().map(|_| AtomicU64::new(0)).collect();
        let texts = Arc::new(BuiltTexts { symbols, seen: Mutex::default(), bytes: AtomicU64::new(0) });
        Self { options: options.clone(), rows, texts }
    }

    pub fn start_commit(&self) {
        self.rows.iter().for_each(|count| count.store(0, Relaxed));
        self.texts.bytes.store(0, Relaxed);
    }

    pub fn check_texts(&self, node: NodeId) {
        if self.texts.bytes.load(Relaxed) > TEXT_MEGABYTES << 20 {
            Halt(Limit::TextBytes, node).raise();
        }
    }

    pub fn count_rows(&self, limit: Limit, node: NodeId, rows: u64) {
        if self.rows[node.0].fetch_add(rows, Relaxed) + rows > self.options.row_limit {
            Halt(limit, node).raise();
        }
    }

    pub fn check_round(&self, node: NodeId, round: u32) {
        if round > self.options.round_limit {
            Halt(Limit::Rounds, node).raise();
        }
    }

    pub fn error(&self, limit: Limit, node: NodeId, plan: &Plan, program: &Program) -> EngineError {
        let (relation, span) = plan.graph.entries[node.0].blame;
        let cause = match limit {
            Limit::JoinedRows => format!("a rule joined more than {} rows", self.options.row_limit),
            Limit::DerivedRows => format!("its rules gave more than {} rows", self.options.row_limit),
            Limit::Rounds => format!("it still grew after {} rounds of recursion", self.options.round_limit),
            Limit::Text => format!("a rule built a text of more than {TEXT_LIMIT} bytes"),
            Limit::TextBytes => format!("the rules built more than {TEXT_MEGABYTES} MiB of text"),
            Limit::Derivations => "a rule derives one row in too many ways to count".to_owned(),
        };
        EngineError { relation, span, message: format!("stopped `{}`: {cause}", program.relation(relation).name) }
    }
}
