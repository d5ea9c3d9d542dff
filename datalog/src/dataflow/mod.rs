//! Runs a plan on differential dataflow.
//!
//! A commit is complete on every worker before the next one's facts are sent, so only one epoch is ever in flight.

mod algorithm;
mod antijoin;
mod build;
mod cycles;
mod indexed;
mod limits;
mod machine;
mod preorder;
mod sorter;
mod storage;
mod streaming;
mod worker;

pub use worker::Workers;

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

/// What the workers of one engine share.
struct Shared {
    plan: Plan,
    symbols: Arc<dyn Symbols>,
    overflow: Overflow,
    limits: Limits,
}
