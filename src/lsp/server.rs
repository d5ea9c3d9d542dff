//! One editor's session.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::documents::{Document, Uris, path_of_uri};
use super::{actions, diagnostics, hints, hover, navigation, send};
use crate::analysis::{Derive, NothingToCheck};
use crate::cli::Target;
use crate::live::{DiskEvent, Live, Watcher};

/// What requests read, besides the verdict.
const RELATIONS: [&str; 4] = ["provides", "requires", "answer", "home_module"];

const WARNING: u8 = 2;
const LOG: u8 = 4;

pub struct Server {
    live: Live,
    uris: Uris,
    /// The diagnostics that the editor has for each file.
    published: BTreeMap<String, Vec<Value>>,
    complaints: Vec<(u8, String)>,
    is_initialized: bool,
    refreshes_hints: bool,
    requests_sent: i32,
}

impl Server {
    pub fn start(
        mut target: Target,
        params: &Value,
        deliver: impl Fn(DiskEvent) + Send + 'static,
    ) -> anyhow::Result<Self> {
        let named = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]].into_iter().find_map(Value::as_str);
        target.path = named.and_then(path_of_uri).unwrap_or(std::path::absolute(&target.path)?);
        let root = target.root()?;
        let uris = Uris::new(root.as_spelled_in(&target.path), root.folder());
        let watcher = Watcher::new(root.folder(), deliver)?;
        let live = Live::open(root, Some(watcher), move |root| {
            let mut settings = target.settings(root)?;
            settings.derive = Derive::Verdict(RELATIONS.map(str::to_owned).into());
            Ok(settings)
        });
        Ok(Self {
            live,
            uris,
            published: BTreeMap::new(),
            complaints: Vec::new(),
            is_initialized: false,
            refreshes_hints: params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true,
            requests_sent: 0,
        })
    }

    pub fn folder(&self) -> &Path {
        self.live.root().folder()
    }

    /// Gives the path whose buffer the notification changed.
    pub fn take_notice(&mut self, notice: &Notification) -> Option<PathBuf> {
        let document = &notice.params["textDocument"];
        let text = match notice.method.as_str() {
            "textDocument/didOpen" => Some(document["text"].as_str()?),
            "textDocument/didChange" => Some(notice.params["contentChanges"].as_array()?.last()?["text"].as_str()?),
            "textDocument/didClose" => None,
            _ => return None,
        };
        let path = self.uris.learn(document["uri"].as_str()?).filter(|path| extractor::is_input(path))?;
        self.live.set_buffer(&path, text.map(str::to_owned));
        Some(self.folder().join(path))
    }

    /// Publishes what these paths change. The first call publishes everything.
    pub fn refresh(&mut self, paths: &BTreeSet<PathBuf>) -> io::Result<()> {
        let has_changed = !paths.is_empty() && self.live.refresh(paths);
        if !has_changed && self.is_initialized {
            return Ok(());
        }
        self.is_initialized = true;
        self.publish()?;
        if has_changed && self.refreshes_hints && self.live.analysis().is_some_and(|it| it.work.changed_facts > 0) {
            self.requests_sent += 1;
            send(Request::new(RequestId::from(self.requests_sent), "workspace/inlayHint/refresh".into(), Value::Null))?;
        }
        Ok(())
    }

    fn publish(&mut self) -> io::Result<()> {
        let plain = |error: &anyhow::Error| anstream::adapter::strip_str(&format!("koinlint: {error:#}")).to_string();
        let mut complaints = Vec::from_iter(self.live.problem().map(|problem| (WARNING, plain(problem))));
        let mut current = BTreeMap::new();
        match (self.live.verdict(), self.live.analysis()) {
            (Ok(verdict), Some(analysis)) => current = diagnostics::by_file(analysis, &verdict, &self.uris),
            // A project without Koin is no reason to interrupt anyone.
            (Err(error), Some(_)) => {
                complaints.push((if error.is::<NothingToCheck>() { LOG } else { WARNING }, plain(&error)))
            }
            (_, None) => {}
        }
        for (kind, message) in complaints.iter().filter(|complaint| !self.complaints.contains(complaint)) {
            let method = if *kind == LOG { "window/logMessage" } else { "window/showMessage" };
            send(Notification::new(method.into(), json!({"type": kind, "message": message})))?;
        }
        let files: BTreeSet<_> = current.keys().chain(self.published.keys()).collect();
        for file in files.into_iter().filter(|&file| current.get(file) != self.published.get(file)) {
            let diagnostics = current.get(file).map_or(&[][..], Vec::as_slice);
            let params = json!({"uri": self.uris.uri(file), "diagnostics": diagnostics});
            send(Notification::new("textDocument/publishDiagnostics".into(), params))?;
        }
        (self.published, self.complaints) = (current, complaints);
        Ok(())
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer: fn(&Document, &Value) -> Option<Value> = match method.as_str() {
            "shutdown" => return Response::new_ok(id, Value::Null),
            "textDocument/codeAction" => {
                return Response::new_ok(id, actions::quick_fixes(&mut self.live, &self.uris, &params));
            }
            "textDocument/definition" => navigation::providers,
            "textDocument/references" => navigation::consumers,
            "textDocument/hover" => hover::describe,
            "textDocument/inlayHint" => hints::types_of_bare_lookups,
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not served")),
        };
        let Some(uri) = params["textDocument"]["uri"].as_str() else {
            return Response::new_err(id, ErrorCode::InvalidParams as i32, "the request names no document".into());
        };
        let document = self.live.analysis().and_then(|analysis| Document::find(analysis, &self.uris, uri));
        Response::new_ok(id, document.and_then(|document| answer(&document, &params)))
    }
}
