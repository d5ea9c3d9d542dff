//! What several of the tools need: a repository's commits as folders.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

/// Only these are checked out.
const INPUTS: &str = "*.kt *.java *.gradle *.kts *.toml *.properties *.yaml pom.xml AndroidManifest.xml .git*";

/// A temporary clone that shares the repository's objects, so the repository itself is only read.
pub struct Checkout(TempDir);

impl Checkout {
    pub fn of(repository: &Path) -> Result<Self> {
        let checkout = Self(tempfile::tempdir()?);
        let origin = repository.canonicalize()?;
        checkout.git(&["clone", "--quiet", "--shared", "--no-checkout", &origin.to_string_lossy(), "."])?;
        checkout.git(&[vec!["sparse-checkout", "set", "--no-cone"], INPUTS.split(' ').collect()].concat())?;
        Ok(checkout)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn switch_to(&self, commit: &str) -> Result<()> {
        self.git(&["checkout", "--quiet", "--force", commit]).map(drop)
    }

    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        let output = Command::new("git").args(arguments).current_dir(self.folder()).output()?;
        ensure!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}
