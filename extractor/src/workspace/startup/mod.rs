//! What the code around a start says about when it runs, and what runs before it. The tree is read, and not evaluated.

mod call_context;
mod control_flow;
mod facts;
mod trace;
mod workers;

pub(super) use call_context::is_confined;
pub(super) use facts::{EntryParts, Startup};
pub(super) use trace::TracedCall;
