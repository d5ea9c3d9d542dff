//! Runs a plan's nodes in order. Each recursion among them is a differential dataflow.
//!
//! A commit is complete before the next one's facts are sent, so only one epoch is ever in flight.

mod fixpoint;
mod fold;
mod fused;
mod indexed;
mod limits;
mod machine;
mod recursion;
mod shortcut;
mod sorter;

mod storage;
mod union;
mod worker;

pub use worker::Worker;

use std::sync::Arc;

use differential_dataflow::lattice::Lattice;
use timely::order::Product;
use timely::progress::Timestamp;

use crate::Symbols;
use crate::plan::Plan;
use crate::record::{Diff, Overflow, Record};
use limits::Limits;

/// The number of a commit.
type Epoch = u32;

/// An epoch, and a round of a recursion within it.
type Round = Product<Epoch, u32>;

trait Time: Timestamp + Lattice + Ord + Copy {}
impl Time for Epoch {}
impl Time for Round {}

type Updates<T> = Vec<(Record, T, Diff)>;
type Stream<'scope, T> = timely::dataflow::Stream<'scope, T, Updates<T>>;

/// Updates of the epoch in flight.
type Changes = Vec<(Record, Diff)>;

/// What the operators of one engine share.
struct Shared {
    plan: Plan,
    symbols: Arc<dyn Symbols>,
    overflow: Overflow,
    limits: Limits,
}
