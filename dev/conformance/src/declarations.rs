//! The public declarations of published artifacts, as `api/Declarations.java` lists them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::toolchain::{SUITE_FOLDER, Toolchain, java, repository};

const READERS: [&str; 4] = [
    "org.jetbrains.kotlin:kotlin-metadata-jvm:${kotlin.version}:jar",
    "org.jetbrains.kotlin:kotlin-stdlib:${kotlin.version}:jar",
    "org.ow2.asm:asm:9.8:jar",
    "org.ow2.asm:asm-tree:9.8:jar",
];

/// One line of the listing. Types are qualified class names, without arguments.
#[derive(Default)]
pub struct Declaration {
    /// A package or a class. Java's statics belong to `Class.Companion`.
    pub owner: String,
    /// `fun`, `val`, `constructor` or `typealias`; or `interface`, `abstract`, `class`, `object` or `annotation`.
    pub kind: String,
    pub name: String,
    /// Empty unless it is an extension.
    pub receiver: String,
    pub result: String,
    /// A class's direct supertypes, or the parameters, each as `name:type`. Java's parameters have no names.
    pub types: Vec<String>,
}

impl Declaration {
    pub fn path(&self) -> String {
        format!("{}.{}", self.owner, self.name)
    }

    pub fn is_class(&self) -> bool {
        !["fun", "val", "constructor", "typealias"].contains(&&*self.kind)
    }

    fn parse(line: &str) -> Option<Self> {
        let columns: Vec<_> = line.split('\t').map(str::to_owned).collect();
        let [owner, kind, name, receiver, result, types] = columns.try_into().ok()?;
        Some(Self { owner, kind, name, receiver, result, types: types.split_whitespace().map(Into::into).collect() })
    }
}

impl std::fmt::Display for Declaration {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { owner, kind, name, receiver, result, types } = self;
        let (dot, colon) = (if receiver.is_empty() { "" } else { "." }, if result.is_empty() { "" } else { ": " });
        write!(out, "{owner}: {kind} {receiver}{dot}{name}({}){colon}{result}", types.join(", "))
    }
}

/// What the classes declare whose paths, such as `org/koin/core/Koin`, match a regular expression, and their ancestors.
pub fn list(toolchain: &Toolchain, artifacts: &[String], classes: &str) -> Result<Vec<Declaration>> {
    let readers = toolchain.artifacts(&READERS.map(String::from))?;
    let mut lister = java(&readers, &format!("{SUITE_FOLDER}/api/Declarations.java"))?;
    let output = lister.arg(classes).args(toolchain.artifacts(artifacts)?).output()?;
    ensure!(output.status.success(), "cannot list declarations:\n{}", String::from_utf8_lossy(&output.stderr));

    let listing = String::from_utf8(output.stdout)?;
    listing.lines().map(|line| Declaration::parse(line).with_context(|| format!("cannot read `{line}`"))).collect()
}

/// A file of the repository.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(repository().join(&path)).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

/// The lines of a file in `api/`, without its comments.
pub fn rows(file: &str) -> Result<Vec<String>> {
    let text = read(Path::new(SUITE_FOLDER).join("api").join(file))?;
    Ok(text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect())
}
