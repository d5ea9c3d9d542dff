//! Rebuilds the JARs that the Rust tests read, and compares them with those in the repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::libraries;
use crate::toolchain::{Toolchain, repository, succeed};

/// With `write`, replaces the JARs whose classes differ.
pub fn compare(toolchain: &Toolchain, write: bool) -> Result<()> {
    let (folder, wire) = (repository().join("tests/libraries"), tempfile::tempdir()?);
    let mut javac = Command::new("javac");
    succeed(javac.args(["--release", "17", "-d"]).arg(wire.path()).arg(folder.join("java/wire/Client.java")))?;
    let [model, catalog] = libraries::model_and_catalog(toolchain)?;

    for (name, rebuilt) in [("model", &*model), ("catalog", &catalog), ("wire", wire.path())] {
        let (jar, unpacked) = (folder.join(name).with_extension("jar"), tempfile::tempdir()?);
        succeed(Command::new("jar").current_dir(unpacked.path()).args(["--extract", "--file"]).arg(&jar))?;
        let (old, new) = (classes(unpacked.path())?, classes(rebuilt)?);
        let differing = old.keys().chain(new.keys()).find(|class| old.get(*class) != new.get(*class));
        if let Some(class) = differing {
            ensure!(
                write,
                "{name}.jar is not what its sources give, at {}; `jars --write` rebuilds it",
                class.display()
            );
            let mut command = Command::new("jar");
            succeed(command.args(["--create", "--no-manifest", "--file"]).arg(&jar).arg("-C").arg(rebuilt).arg("."))?;
        }
        println!("{name}.jar has the {} classes that its sources give", new.len());
    }
    Ok(())
}

/// The bytes of each class. The plugin names a class of hints after a hash of its source's absolute path, so that
/// hash is left out.
fn classes(folder: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let mut found = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder)?.to_string_lossy().into_owned();
        if name.ends_with(".class") {
            let bytes = fs::read(&path)?.escape_ascii().to_string();
            let hash = name.strip_suffix("Kt.class").filter(|_| name.contains("Koin_hints_"));
            let hash = hash.and_then(|stem| stem.rsplit('_').next()).unwrap_or_default();
            found.insert(name.replace(hash, "").into(), bytes.replace(hash, ""));
        }
    }
    Ok(found)
}
