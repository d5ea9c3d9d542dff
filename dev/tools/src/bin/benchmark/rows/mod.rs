//! What is measured, in groups of rows that can run apart.

mod checkouts;
mod commands;
mod growth;
mod jvm;
mod stress;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use tempfile::TempDir;

use crate::generated::Build;
use crate::sources::{Sources, save_all, scratch_folder};
use crate::stopwatch::{self, Cost};
use crate::table;

pub const RELEASE_BINARY: &str = "target/release/koinlint";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Group {
    /// The checkouts beside `grep`
    Grep,
    /// The checkouts on one core and on two
    Jobs,
    /// Ten times the definitions, in each style and shape
    Growth,
    /// Many findings, and other shapes that could grow faster than their size
    Stress,
    /// 40 variants, and 40 applications
    Variants,
    /// Every command and format beside `check`
    Commands,
    /// The cold compiler with Koin's plugin, and `verify()`. Needs Java and Maven
    Compiler,
    /// One edit, beside a warm Gradle daemon. Needs Gradle
    Daemon,
}

#[derive(clap::Args)]
pub struct Bench {
    /// Real repositories. Without any, a generated build stands in
    checkouts: Vec<PathBuf>,
    /// The binary to measure
    #[arg(long, default_value = RELEASE_BINARY)]
    koinlint: PathBuf,
    /// The groups of rows to measure [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    rows: Vec<Group>,
    /// How often each command runs. Slow ones run three times, and the cold compiler once
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
    /// The definitions of the largest build. Others have a tenth and a hundredth
    #[arg(long, default_value_t = 100_000)]
    largest: usize,
    /// The definitions of the builds that are compiled. The daemon gets the first
    #[arg(long, value_delimiter = ',', default_value = "1000,5000")]
    compiled: Vec<usize>,
    /// The Gradle command
    #[arg(long, default_value = "gradle")]
    gradle: PathBuf,
}

/// A folder to run koinlint on.
struct Subject {
    name: String,
    folder: PathBuf,
    _scratch: Option<TempDir>,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        ensure!(self.koinlint.is_file(), "{} is no file; `cargo build --release` makes it", self.koinlint.display());
        table::print_header();
        let mut failed = Vec::new();
        for group in Group::value_variants().iter().filter(|it| self.rows.is_empty() || self.rows.contains(it)) {
            if let Err(error) = self.measure(*group) {
                table::print_failure(format_args!("{group:?}"), &error);
                failed.push(group);
            }
        }
        ensure!(failed.is_empty(), "not all was measured of {failed:?}");
        Ok(())
    }

    fn measure(&self, group: Group) -> Result<()> {
        match group {
            Group::Grep => self.beside_grep(),
            Group::Jobs => self.on_two_cores(),
            Group::Growth => self.growth(),
            Group::Stress => self.stress(),
            Group::Variants => self.variants(),
            Group::Commands => self.commands(),
            Group::Compiler => self.beside_compiler(),
            Group::Daemon => self.beside_daemon(),
        }
    }

    fn command(&self, arguments: &[&str], subject: &Subject) -> Command {
        let mut command = Command::new(&self.koinlint);
        command.args(arguments).arg(&subject.folder);
        command
    }

    fn side_by_side<const N: usize>(&self, commands: [Command; N]) -> Result<[Cost; N]> {
        stopwatch::side_by_side(&commands, self.runs.get())?.try_into().ok().context("each command has a cost")
    }

    /// Writes a build, and makes sure that koinlint judges it rightly: a fast wrong answer is not timed.
    fn generate(&self, build: Build) -> Result<Subject> {
        let subject = Subject::scratch(build.to_string(), &build.sources())?;
        let verdict = self.verdict(&subject)?;
        let (summary, findings) = (&verdict["summary"], verdict["findings"].as_array().map_or(0, Vec::len));
        let is_whole = summary["definitions"] == build.definition_count() && summary["resolved"] == summary["lookups"];
        ensure!(is_whole && findings == build.cycle_count(), "{build} has {findings} findings and {summary}");
        Ok(subject)
    }

    fn verdict(&self, subject: &Subject) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&stopwatch::run(&self.command(&["check", "--format", "json"], subject))?.output)?)
    }

    fn checkouts(&self) -> Result<Vec<Subject>> {
        if self.checkouts.is_empty() {
            return Ok(vec![self.generate(Build::of(self.largest / 10))?]);
        }
        Ok(self.checkouts.iter().map(|folder| Subject::checkout(folder)).collect())
    }
}

impl Subject {
    fn scratch(name: String, sources: &Sources) -> Result<Self> {
        let scratch = scratch_folder()?;
        save_all(scratch.path(), sources)?;
        Ok(Self { name, folder: scratch.path().to_owned(), _scratch: Some(scratch) })
    }

    fn checkout(folder: &Path) -> Self {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).display().to_string();
        Self { name, folder: folder.to_owned(), _scratch: None }
    }
}
