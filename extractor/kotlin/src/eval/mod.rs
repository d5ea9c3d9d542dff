//! A small abstract interpreter. It gives each expression a type and, where it can, a value.
//!
//! Each file holds the functions for one kind of code. They take the [`Interpreter`] as `cx`.

mod arguments;
mod calls;
mod closures;
mod collections;
mod compiled;
mod conditions;
mod control;

mod domain;
mod entry;
mod expressions;
mod guesses;
mod inlining;
mod interpreter;
mod library;
mod members;
mod names;
mod nullability;
mod objects;
pub mod omission;
mod overloads;
mod properties;
mod smart_casts;
mod standard;
mod thunks;
mod walk;

pub use arguments::CallSite;
pub use calls::{call_without_arguments, referenced, referenced_result};
pub use closures::{call_value, walk_uncalled};
pub use collections::{is_collection, items_of};
pub use compiled::compiled_constructors;
pub use conditions::{TakenArm, arms_of};
pub use control::run_code;
pub use domain::{Access, CallTarget, Domain, Escape, Event};
pub use entry::run_entry;
pub use inlining::result_of;
pub use interpreter::Interpreter;
pub use members::member_named;
pub use nullability::is_null_checked;
pub use overloads::{constructors, parameters_of_callee};
pub use properties::read_property;
pub use standard::boxed;
pub use walk::{run_inherited, walk};
