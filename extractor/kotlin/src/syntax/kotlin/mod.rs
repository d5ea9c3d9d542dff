//! Kotlin's headers and code.
//!
//! Code is taken one bracket level at a time. [`sketch`] reduces an expression to the roles of its pieces, [`form`]
//! has tree-sitter say how such a row of roles nests, and [`lowering`] builds the tree and goes on into the brackets.

mod annotated;
mod annotations;
mod classes;
mod control;
mod form;
mod headers;
mod lowering;
mod operands;
mod outline;
mod sketch;
mod statements;
mod types;

pub(super) use annotated::skip_annotated;
pub(super) use annotations::{annotations, file_annotations, header_arguments};
pub(super) use headers::declaration;
pub(super) use lowering::code;
pub(super) use outline::outline;
pub(super) use types::type_arguments;
