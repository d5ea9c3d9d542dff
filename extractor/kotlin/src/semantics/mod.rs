//! Symbols, types, scopes and values: the data that the resolver and the interpreter share.

mod callee;
mod env;
mod execution;
mod symbol;
mod thunk;
mod types;
mod value;

pub(crate) use callee::owner_object;
pub use callee::{Callee, Invocation, Receivers};
pub use env::{Binding, Env, Expected, FilledParameter, Frame, Location, Purpose};
pub use execution::{Condition, Execution, Timing};
pub(crate) use symbol::Symbols;
pub use symbol::{DeclarationKey, Symbol, join, written_name};
pub(crate) use thunk::{State, Work, thunk};
pub(crate) use types::MAX_TYPE_DEPTH;
pub use types::{FunctionShape, LibraryResult, Type, UnknownReason};
pub use value::{Closure, Content, DomainValue, Item, Reference, Value};
