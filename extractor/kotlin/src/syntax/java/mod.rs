//! Java's headers and code, as the tree that Kotlin's become.

mod annotated;
mod annotations;
mod expressions;
mod headers;
mod lowering;
mod statements;
mod types;

pub(super) use annotated::skip_annotated;
pub(super) use annotations::package_annotations;
pub(super) use headers::{outline, type_declaration};
pub(super) use lowering::code;
