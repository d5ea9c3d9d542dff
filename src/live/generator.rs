//! Keeps a folder of generated files current.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Live;
use crate::generate::{self, Difference, Folders};

/// It has an analysis of its own. That one covers every compilation and skips generated files, so a verdict of it would
/// not be that of `check`.
pub struct Generator {
    live: Live,
    folder: PathBuf,
    /// The files as they were last written, or `None` before the first time.
    files: Option<Vec<PathBuf>>,
}

impl Generator {
    /// The analysis must have been through [`generate::prepare`].
    pub fn new(live: Live, folder: PathBuf) -> Self {
        Self { live, folder: crate::files::resolved(&folder), files: None }
    }

    /// Takes in changed paths, and adds those that it writes or removes. Gives a summary if there were any.
    /// `watching` is the analysis whose watcher reports these paths.
    pub fn refresh(&mut self, paths: &mut BTreeSet<PathBuf>, watching: &Live) -> anyhow::Result<Option<String>> {
        let (mut is_due, mut summary) = (self.live.refresh(paths) || self.files.is_none(), None);
        // A second round is for files that went before their folders were watched.
        while is_due || self.files.iter().flatten().any(|file| !file.exists()) {
            let is_first = self.files.replace(Vec::new()).is_none();
            let Some(analysis) = self.live.analysis() else { break };
            analysis.ensure_whole()?;
            let bodies = generate::bodies(analysis, Folders::Conventional)?;
            let difference = Difference::find(&bodies, &self.folder)?;
            difference.apply()?;
            paths.extend(difference.outdated.iter().map(|(path, _)| path).chain(&difference.stale).cloned());
            watching.watch_files(self.files.insert(bodies.keys().map(|path| self.folder.join(path)).collect()));
            summary = (is_first || !difference.is_empty()).then(|| difference.summary(&bodies)).or(summary);
            is_due = false;
        }
        Ok(summary)
    }
}
