//! What the server offers, and what the editor can use.

use lsp_types::{
    ClientCapabilities, CodeActionKind, CodeActionOptions, CodeLensOptions, InitializeResult, MarkupKind,
    PositionEncodingKind, ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};

pub fn of_server() -> InitializeResult {
    let sync =
        TextDocumentSyncOptions { open_close: Some(true), change: Some(TextDocumentSyncKind::Full), ..<_>::default() };
    let actions = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QuickFix]), ..<_>::default() };
    let folders = WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(true.into()) };
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        code_lens_provider: Some(CodeLensOptions::default()),
        inlay_hint_provider: Some(true.into()),
        workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..<_>::default() }),
        ..<_>::default()
    };
    let about = ServerInfo { name: "koinlint".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
    InitializeResult { capabilities, server_info: Some(about) }
}

#[derive(Clone, Copy)]
pub struct Client {
    pub prefers_plain_text: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
}

impl Client {
    pub fn new(ClientCapabilities { text_document, workspace, .. }: ClientCapabilities) -> Self {
        let formats = text_document.and_then(|it| it.hover?.content_format).unwrap_or_default();
        let preferred = formats.iter().find(|it| matches!(it, MarkupKind::Markdown | MarkupKind::PlainText));
        let workspace = workspace.unwrap_or_default();
        Self {
            prefers_plain_text: preferred == Some(&MarkupKind::PlainText),
            refreshes_hints: workspace.inlay_hint.and_then(|it| it.refresh_support).unwrap_or(false),
            refreshes_lenses: workspace.code_lens.and_then(|it| it.refresh_support).unwrap_or(false),
        }
    }
}
