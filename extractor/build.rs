//! Generates the rows that the extractor writes, and embeds the models.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SCHEMA: &str = "../rules/schema";
const MODELS: &str = "../models";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("rows.rs"), datalog_syntax::declarations_as_rust(&files_in(SCHEMA)?)?)?;

    let mut code = String::from("&[\n");
    for file in files_in(MODELS)? {
        let path = format!("koinlint!/models/{}", file.file_name().unwrap_or_default().display());
        writeln!(code, "    ({path:?}, {:?}),", fs::read_to_string(&file)?)?;
    }
    Ok(fs::write(out.join("models.rs"), code + "]\n")?)
}

fn files_in(folder: &str) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = fs::read_dir(Path::new(folder))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
