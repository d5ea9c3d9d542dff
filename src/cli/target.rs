//! The arguments that say what to analyse, which most commands share.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use crate::analysis::{Analysis, Root, Settings, start_threads};
use crate::checks::Rules;
use crate::report::rule_mistakes;

pub const DEFAULT_RULE_FOLDER: &str = ".koinlint/rules";

#[derive(Clone, Debug, clap::Args)]
pub struct Target {
    /// A repository, a folder of sources, or one Kotlin file
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Keep only the applications that have this in their name
    #[arg(long = "app", value_name = "NAME")]
    applications: Vec<String>,
    /// Check this module alone, with its includes, in place of the applications
    #[arg(long, value_name = "NAME", conflicts_with = "applications")]
    module: Option<String>,
    /// A folder of custom checks, besides .koinlint/rules
    #[arg(long = "rules", value_name = "DIR")]
    rule_folders: Vec<PathBuf>,
    /// Run a check that is off by default
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    enable: Vec<String>,
    /// Do not run a check
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    disable: Vec<String>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    jobs: Option<u8>,
    /// Read every declaration, not only those that look relevant
    #[arg(long, hide = true)]
    exhaustive: bool,
}

impl Target {
    pub fn root(&self) -> anyhow::Result<Root> {
        start_threads(self.jobs.map(usize::from));
        Root::new(&self.path)
    }

    /// Reads the settings afresh. A live analysis calls this again when one of their `origins` changes.
    pub fn settings(&self, root: &Root) -> anyhow::Result<Settings> {
        let mut origins = self.rule_folders.clone();
        origins.push(root.folder().join(DEFAULT_RULE_FOLDER));
        Ok(Settings {
            workspace: extractor::Options {
                exhaustive: self.exhaustive,
                module: self.module.clone(),
                applications: self.applications.clone(),
                ..extractor::Options::default()
            },
            rule_folders: rule_folders(&self.rule_folders, root.folder()),
            enabled: self.enable.iter().cloned().collect(),
            disabled: self.disable.iter().cloned().collect(),
            origins,
            ..Settings::default()
        })
    }

    /// Analyses once, and fails unless everything was read. Freeing it all would only delay the exit.
    pub fn analyse(&self, adjust: impl FnOnce(&mut Settings)) -> anyhow::Result<ManuallyDrop<Analysis>> {
        let root = self.root()?;
        let mut settings = self.settings(&root)?;
        adjust(&mut settings);
        let analysis = ManuallyDrop::new(Analysis::open(&root, settings)?);
        print_rule_warnings(analysis.rules());
        analysis.ensure_whole()?;
        Ok(analysis)
    }
}

pub fn print_rule_warnings(rules: &Rules) {
    if !rules.warnings.is_empty() {
        _ = writeln!(anstream::stderr(), "{}", rule_mistakes(rules.program.sources(), &rules.warnings));
    }
}

/// The named folders, and the project's own unless it is among them.
pub fn rule_folders(named: &[PathBuf], project: &Path) -> Vec<PathBuf> {
    let own = project.join(DEFAULT_RULE_FOLDER).canonicalize().ok();
    let is_named = named.iter().any(|folder| folder.canonicalize().ok() == own);
    named.iter().cloned().chain(own.filter(|_| !is_named)).collect()
}
