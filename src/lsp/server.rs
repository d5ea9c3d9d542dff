//! One editor's session: its folders, its open files, and which code answers each message.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types::{
    self as lsp, LspNotificationMethod as Notified, LspRequestMethod as Requested, TextDocumentContentChangeEvent, Uri,
};
use serde::Deserialize;
use serde_json::Value;

use super::capabilities::Client;
use super::diagnostics::{self, Diagnostics};
use super::document::Document;
use super::folder::{self, Folder};
use super::transport::{self, notify, parse};
use super::uris::path_of_uri;
use super::{Configure, Input, actions, hover, inlay_hints, navigation, refusal};

pub struct Server {
    client: Client,
    configure: Configure,
    inputs: Sender<Input>,
    folders: Vec<Folder>,
    /// Kept here too, for folders that are added later.
    buffers: HashMap<Uri, String>,
    /// The files whose buffers have changed since the last refresh.
    edited: BTreeSet<PathBuf>,
    published: Diagnostics,
    requests_sent: i32,
}

impl Server {
    /// Each of the `initialize` parameters is read alone, so that one odd value does not lose the others.
    pub fn start(
        params: &Value,
        default_folder: &Path,
        configure: Configure,
        inputs: Sender<Input>,
    ) -> io::Result<Self> {
        let mut server = Self {
            client: Client::new(Deserialize::deserialize(&params["capabilities"]).unwrap_or_default()),
            configure,
            inputs,
            folders: Vec::new(),
            buffers: HashMap::new(),
            edited: BTreeSet::new(),
            published: Diagnostics::new(),
            requests_sent: 0,
        };
        let path = |uri| path_of_uri(&Uri::deserialize(uri).ok()?);
        let listed = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut folders: Vec<_> = listed.filter_map(|folder| path(&folder["uri"])).collect();
        if folders.is_empty() {
            folders.push(path(&params["rootUri"]).unwrap_or(std::path::absolute(default_folder)?));
        }
        folders.into_iter().try_for_each(|folder| server.add_folder(folder))?;
        Ok(server)
    }

    fn add_folder(&mut self, path: PathBuf) -> io::Result<()> {
        match Folder::open(path.clone(), &self.configure, self.inputs.clone()) {
            Ok(mut folder) => {
                self.edited.extend(self.buffers.iter().filter_map(|(uri, text)| folder.set_buffer(uri, Some(text))));
                self.folders.push(folder);
                Ok(())
            }
            Err(error) => folder::report(&path, &error),
        }
    }

    pub fn take_notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        self.apply(&method, params).unwrap_or_else(|error| {
            let message = format!("koinlint ignored a malformed `{method}`: {error}");
            notify::<lsp::LogMessageNotification>(lsp::LogMessageParams { kind: lsp::MessageType::Error, message })
        })
    }

    fn apply(&mut self, method: &str, params: Value) -> serde_json::Result<io::Result<()>> {
        match Notified::from(method) {
            Notified::TextDocumentDidOpen => {
                let lsp::DidOpenTextDocumentParams { text_document } = parse(params)?;
                self.set_buffer(text_document.uri, Some(text_document.text));
            }
            Notified::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, mut content_changes } = parse(params)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    content_changes.pop()
                else {
                    return Err(serde::de::Error::custom("a change must have the whole text"));
                };
                self.set_buffer(text_document.text_document_identifier.uri, Some(whole.text));
            }
            Notified::TextDocumentDidClose => {
                let lsp::DidCloseTextDocumentParams { text_document } = parse(params)?;
                self.set_buffer(text_document.uri, None);
            }
            Notified::WorkspaceDidChangeWorkspaceFolders => return Ok(self.change_folders(parse(params)?)),
            _ => {}
        }
        Ok(Ok(()))
    }

    fn set_buffer(&mut self, uri: Uri, text: Option<String>) {
        self.edited.extend(self.folders.iter_mut().filter_map(|folder| folder.set_buffer(&uri, text.as_deref())));
        match text {
            Some(text) => self.buffers.insert(uri, text),
            None => self.buffers.remove(&uri),
        };
    }

    fn change_folders(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) -> io::Result<()> {
        let paths =
            |folders: &[lsp::WorkspaceFolder]| Vec::from_iter(folders.iter().filter_map(|it| path_of_uri(&it.uri)));
        let (added, removed) = (paths(&params.event.added), paths(&params.event.removed));
        self.folders.retain(|folder| !removed.contains(&folder.path) && !added.contains(&folder.path));
        self.publish()?;
        added.into_iter().try_for_each(|folder| self.add_folder(folder))
    }

    /// Publishes what these paths and the edited buffers change.
    pub fn refresh(&mut self, mut paths: BTreeSet<PathBuf>) -> io::Result<()> {
        paths.append(&mut self.edited);
        let (mut has_verdict, mut has_facts) = (false, false);
        for folder in &mut self.folders {
            if folder.refresh(&paths)? {
                has_verdict = true;
                has_facts |= !paths.is_empty() && folder.has_new_facts();
            }
        }
        if has_verdict {
            self.publish()?;
        }
        if has_facts && self.client.refreshes_hints {
            self.request::<lsp::InlayHintRefreshRequest>()?;
        }
        // A lens holds places in other files, which move with any edit.
        if has_verdict && !paths.is_empty() && self.client.refreshes_lenses {
            self.request::<lsp::CodeLensRefreshRequest>()?;
        }
        Ok(())
    }

    fn request<R: lsp::Request<Params = ()>>(&mut self) -> io::Result<()> {
        self.requests_sent += 1;
        transport::request::<R>(self.requests_sent, ())
    }

    fn publish(&mut self) -> io::Result<()> {
        let current = diagnostics::merge(self.folders.iter().filter_map(|folder| folder.diagnostics.as_ref()));
        diagnostics::publish_changes(&self.published, &current)?;
        self.published = current;
        Ok(())
    }

    pub fn answer(&mut self, request: Request) -> Response {
        let client = self.client;
        match Requested::from(request.method.as_str()) {
            Requested::Shutdown => Response::new_ok(request.id, ()),
            Requested::TextDocumentCodeAction => respond::<lsp::CodeActionRequest>(request, |params| {
                let is_served = |folder: &&mut Folder| folder.document(&params.text_document.uri).is_some();
                actions::quick_fixes(self.folders.iter_mut().filter(is_served).min_by_key(|it| depth(it))?, &params)
            }),
            Requested::TextDocumentDefinition => respond::<lsp::DefinitionRequest>(request, |params| {
                let at = params.text_document_position_params;
                navigation::providers(&self.document(&at.text_document)?, at.position)
            }),
            Requested::TextDocumentReferences => respond::<lsp::ReferencesRequest>(request, |params| {
                let at = params.text_document_position_params;
                Some(navigation::consumers(&self.document(&at.text_document)?, at.position, params.context))
            }),
            Requested::TextDocumentHover => respond::<lsp::HoverRequest>(request, |params| {
                let at = params.text_document_position_params;
                hover::describe(&self.document(&at.text_document)?, at.position, client)
            }),
            Requested::TextDocumentInlayHint => respond::<lsp::InlayHintRequest>(request, |params| {
                Some(inlay_hints::inferred_types(&self.document(&params.text_document)?, params.range))
            }),
            Requested::TextDocumentCodeLens => respond::<lsp::CodeLensRequest>(request, |params| {
                Some(navigation::consumer_lenses(&self.document(&params.text_document)?))
            }),
            _ => {
                let reason = format!("`{}` is not supported", request.method);
                refusal(request, ErrorCode::MethodNotFound, &reason)
            }
        }
    }

    /// Of nested folders, the outermost sees the most of a file's users.
    fn document(&self, lsp::TextDocumentIdentifier { uri }: &lsp::TextDocumentIdentifier) -> Option<Document<'_>> {
        self.folders.iter().filter(|it| it.document(uri).is_some()).min_by_key(|it| depth(it))?.document(uri)
    }
}

fn depth(folder: &Folder) -> usize {
    folder.path.components().count()
}

fn respond<R: lsp::Request>(mut request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    match parse(request.params.take()) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(error) => refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    }
}
