//! What Gradle and Maven would compile, read from their files and never run.

mod amper;
mod assemble;
mod compilations;
mod declared;
mod extent;
mod files;
mod folders;
mod gradle;
mod graph;
mod imports;
mod koin_setup;
mod layout;
mod manifest;
mod maven;
mod path;
mod programs;
mod script;
mod shape;
mod target;
mod test_names;
mod test_sets;
mod variant;
mod xml;
mod yaml;

pub use extent::{included_folders, is_part_of_build};
pub use files::is_build_file;
pub use layout::*;
pub use programs::main_function;
pub(crate) use test_names::{is_test_declaration, seems_test_path};
