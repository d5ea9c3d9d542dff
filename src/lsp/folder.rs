//! One workspace folder, with its own analysis.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_types::{
    LogMessageNotification, LogMessageParams, MessageType, ShowMessageNotification, ShowMessageParams, Uri,
};

use super::diagnostics::{self, Diagnostics};
use super::document::Document;
use super::transport::notify;
use super::uris::Uris;
use super::{Configure, Input};
use crate::analysis::{Derive, NothingToCheck};
use crate::live::{Live, Watcher};
use crate::rows::Relation;

/// What requests read, besides the verdict.
const RELATIONS: [Relation; 4] = [Relation::Provides, Relation::Requires, Relation::Answer, Relation::HomeModule];

pub struct Folder {
    /// As the editor spells it.
    pub path: PathBuf,
    pub live: Live,
    pub uris: Uris,
    /// `None` until the first verdict.
    pub diagnostics: Option<Diagnostics>,
    /// The problems that the user has been told of.
    reported: Vec<String>,
}

impl Folder {
    pub fn open(path: PathBuf, configure: &Configure, inputs: Sender<Input>) -> anyhow::Result<Self> {
        let (root, load_settings) = configure(&path)?;
        let (uris, watched) = (Uris::new(root.as_spelled_in(&path), root.folder()), root.folder().to_owned());
        let watcher = Watcher::new(root.folder(), move |event| _ = inputs.send(Input::Disk(event, watched.clone())))?;
        let live = Live::open(root, Some(watcher), move |root| {
            let mut settings = load_settings(root)?;
            settings.derive = Derive::Verdict(RELATIONS.map(|it| it.name().to_owned()).into());
            Ok(settings)
        });
        Ok(Self { path, live, uris, diagnostics: None, reported: Vec::new() })
    }

    pub fn document(&self, uri: &Uri) -> Option<Document<'_>> {
        Document::find(self.live.analysis()?, &self.uris, uri)
    }

    /// Gives the file's absolute path, if this folder reads it.
    pub fn set_buffer(&mut self, uri: &Uri, text: Option<&str>) -> Option<PathBuf> {
        let path = self.uris.learn(uri).filter(|path| extractor::is_input(path))?;
        self.live.set_buffer(&path, text.map(str::to_owned));
        Some(self.live.root().folder().join(path))
    }

    /// Takes in changed paths. Gives whether there is a new verdict.
    pub fn refresh(&mut self, paths: &BTreeSet<PathBuf>) -> io::Result<bool> {
        let has_changed = !paths.is_empty() && self.live.refresh(paths);
        if !has_changed && self.diagnostics.is_some() {
            return Ok(false);
        }
        let verdict = self
            .live
            .analysis()
            .map(|analysis| self.live.verdict().map(|verdict| diagnostics::by_file(analysis, &verdict, &self.uris)));
        let problems = self.live.problem().into_iter().chain(verdict.iter().filter_map(|it| it.as_ref().err()));
        let told = std::mem::take(&mut self.reported);
        for problem in problems {
            let text = problem.to_string();
            if !told.contains(&text) {
                report(&self.path, problem)?;
            }
            self.reported.push(text);
        }
        self.diagnostics = Some(verdict.and_then(Result::ok).unwrap_or_default());
        Ok(true)
    }

    pub fn has_new_facts(&self) -> bool {
        self.live.analysis().is_some_and(|analysis| analysis.work.changed_facts > 0)
    }
}

/// A folder without Koin is no reason to interrupt anyone, so that goes to the log.
pub fn report(folder: &Path, problem: &anyhow::Error) -> io::Result<()> {
    let name = folder.file_name().unwrap_or_default().display();
    let message = anstream::adapter::strip_str(&format!("koinlint, in {name}: {problem:#}")).to_string();
    match problem.is::<NothingToCheck>() {
        true => notify::<LogMessageNotification>(LogMessageParams { kind: MessageType::Log, message }),
        false => notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message }),
    }
}
