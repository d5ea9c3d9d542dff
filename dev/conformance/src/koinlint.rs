//! The binary under test, and the part of its JSON that is compared.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::sources::{SourceFile, read_sources, write_sources};

pub struct Koinlint(pub PathBuf);

#[derive(Debug, Default, Deserialize)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub unknown: Vec<Unknown>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Finding {
    pub check: String,
    pub severity: Severity,
    pub message: String,
    #[serde(rename = "type")]
    pub class: Option<String>,
    pub qualifier: Option<String>,
    pub file: String,
    pub line: u32,
    pub related: Vec<Related>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Related {
    pub message: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Unknown {
    pub file: String,
    pub line: u32,
    pub reason: String,
}

impl Koinlint {
    pub fn check_sources(&self, sources: &[SourceFile]) -> Result<Verdict> {
        let folder = tempfile::tempdir()?;
        write_sources(sources, folder.path())?;
        self.check(folder.path())
    }

    /// The Kotlin files after `check --fix` with these flags, and the title of each fix.
    pub fn fix(&self, sources: &[SourceFile], flags: &[&str]) -> Result<(Vec<SourceFile>, Vec<String>)> {
        let folder = tempfile::tempdir()?;
        write_sources(sources, folder.path())?;
        let output = Command::new(&self.0).arg("check").arg(folder.path()).arg("--fix").args(flags).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 1)), "koinlint failed: {said}");
        let titles = said.lines().filter_map(|line| Some(line.strip_prefix("fixed ")?.split_once(": ")?.1.to_owned()));
        Ok((read_sources(folder.path())?, titles.collect()))
    }

    pub fn check(&self, folder: &Path) -> Result<Verdict> {
        self.check_against(folder, &[])
    }

    pub fn check_against(&self, folder: &Path, class_path: &[PathBuf]) -> Result<Verdict> {
        let mut command = Command::new(&self.0);
        command.arg("check").arg(folder).args(["--format", "json", "--classpath"]);
        let output = command.arg(crate::toolchain::joined(class_path)?).output();
        let output =
            output.with_context(|| format!("cannot run {}: build it, or pass --koinlint", self.0.display()))?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 1)), "koinlint failed: {said}");
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

impl Verdict {
    /// The part of the verdict that is about the files under a folder.
    pub fn under(&self, folder: &str) -> Self {
        Self {
            findings: self.findings.iter().filter(|finding| finding.file.starts_with(folder)).cloned().collect(),
            unknown: self.unknown.iter().filter(|unknown| unknown.file.starts_with(folder)).cloned().collect(),
        }
    }
}
