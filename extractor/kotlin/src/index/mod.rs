//! The files of a repository, their top-level names, and what one compilation sees of them.

mod codebase;
mod file;
mod files;
mod models;
mod view;
mod visibility;

pub use codebase::{Codebase, Home, ProjectId, SourceSetId};
pub use file::{File, FileId, Place};
pub use files::Index;
pub use models::Models;
pub(crate) use models::{ALL_SUPERTYPES, UNLISTED};
pub use view::{Read, Trace, View};
pub use visibility::Visibility;
