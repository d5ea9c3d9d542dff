//! What an analysis is asked to do.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::checks::{Check, Rules};
use crate::config::{Baseline, Config, Filter};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub workspace: extractor::Options,
    pub filter: Filter,
    /// JARs, AARs, folders of classes and hint files.
    pub class_path: Vec<PathBuf>,
    /// The absolute folder that paths are relative to.
    pub folder: PathBuf,
    pub is_one_file: bool,
    pub config: Config,
    pub baseline: Option<Baseline>,
    /// Where the baseline is, or would be.
    pub baseline_path: PathBuf,
    /// Folders of custom checks.
    pub rule_folders: Vec<PathBuf>,
    /// Checks to run although they are off by default.
    pub enabled: BTreeSet<String>,
    pub disabled: BTreeSet<String>,
    pub derive: Derive,
    /// A rule's body, whose answer is derived too.
    pub goal: Option<String>,
    /// Keeps the rows of every relation on the way to those in `derive`, which row counts and proofs need.
    pub keep_intermediates: bool,
    /// Spends time after the first result, so that later ones come sooner.
    pub expects_changes: bool,
    /// Files and folders, present or not, that these settings come from. A live analysis restarts when one changes.
    pub origins: Vec<PathBuf>,
}

impl Settings {
    /// Whether some applications are not analysed, so that what is not found may still exist.
    pub fn skips_applications(&self) -> bool {
        self.is_one_file || self.workspace.module.is_some()
    }

    /// Whether a verdict may lack some findings of the build.
    pub fn is_partial(&self) -> bool {
        self.skips_applications() || !self.filter.is_empty()
    }

    pub fn running_checks<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a Check> {
        rules.checks.iter().filter(|check| {
            (self.config.runs(&check.name, check.on_by_default) || self.enabled.contains(&check.name))
                && !self.disabled.contains(&check.name)
        })
    }

    /// The extractor's options, with the facts that only custom checks and queries read if there may be any.
    pub(super) fn extraction(&self) -> extractor::Options {
        let is_custom = !self.rule_folders.is_empty() || self.goal.is_some();
        let details = self.workspace.details || is_custom || matches!(self.derive, Derive::Everything);
        let options = extractor::Options {
            details,
            expected: self.config.expected_applications.clone(),
            ..self.workspace.clone()
        };
        match self.derive {
            Derive::Verdict(_) => options,
            // Rows are not findings, and cannot be filtered afterwards.
            _ => extractor::Options {
                applications: self.filter.applications.clone(),
                project: self.filter.project.clone(),
                ..options
            },
        }
    }
}

/// The relations to derive. A run pays only for these.
#[derive(Clone, Debug)]
pub enum Derive {
    /// What a verdict reads, and the named relations.
    Verdict(Vec<String>),
    /// The named relations alone.
    Only(Vec<String>),
    /// All but the closures, which would have a row for each pair.
    Everything,
}

impl Default for Derive {
    fn default() -> Self {
        Self::Verdict(Vec::new())
    }
}
