//! Generates the rows that the extractor writes. Only a change under `rules/schema/` runs this again.

use std::path::Path;
use std::{env, fs, io};

const SCHEMA: &str = "../rules/schema";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={SCHEMA}");
    let mut files = fs::read_dir(SCHEMA)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rows.rs"), datalog_syntax::declarations_as_rust(&files)?)?)
}
