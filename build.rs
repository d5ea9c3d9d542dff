//! Embeds every file under `rules/`, so that adding a check is adding files, and generates the relations' rows.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut files = Vec::new();
    list(&root.join("rules"), &mut files)?;
    files.sort();

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("rows.rs"), datalog_syntax::declarations_as_rust(&files)?)?;

    let mut code = String::from("&[\n");
    for file in files {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        writeln!(code, "    ({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),")?;
    }
    Ok(fs::write(out.join("rules.rs"), code + "]\n")?)
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            list(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "dl" || extension == "md") {
            files.push(path);
        }
    }
    Ok(())
}
