//! The live analysis, served to editors.

mod actions;
mod diagnostics;
mod documents;
mod hints;
mod hover;
mod navigation;
mod server;

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::json;

use crate::cli::Target;
use crate::live::{Batch, DiskEvent};
use server::Server;

enum Input {
    Message(Message),
    Disk(DiskEvent),
    /// The editor has closed the connection, or has broken the protocol.
    End(io::Result<()>),
}

/// Serves until the editor says `exit` or leaves. Gives whether it asked for a shutdown first.
pub fn serve(target: Target) -> anyhow::Result<bool> {
    let (sender, inputs) = mpsc::channel();
    read_messages(sender.clone());
    let Some(initialize) = await_initialize(&inputs)? else { return Ok(false) };
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 1},
        "definitionProvider": true,
        "referencesProvider": true,
        "hoverProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "inlayHintProvider": true,
    });
    let about = json!({"name": "koinlint", "version": env!("CARGO_PKG_VERSION")});
    send(Response::new_ok(initialize.id, json!({"capabilities": capabilities, "serverInfo": about})))?;
    let server = Server::start(target, &initialize.params, move |event| _ = sender.send(Input::Disk(event)))?;
    // Freeing the analysis would only delay the exit.
    run(&mut std::mem::ManuallyDrop::new(server), &inputs)
}

fn read_messages(sender: Sender<Input>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let end = loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = sender.send(Input::Message(message)),
                other => break other.map(drop),
            }
        };
        _ = sender.send(Input::End(end));
    });
}

fn await_initialize(inputs: &Receiver<Input>) -> io::Result<Option<Request>> {
    for input in inputs {
        match input {
            Input::Message(Message::Request(request)) if request.method == "initialize" => return Ok(Some(request)),
            Input::Message(Message::Request(request)) => send(Response::new_err(
                request.id,
                ErrorCode::ServerNotInitialized as i32,
                "send `initialize` first".into(),
            ))?,
            Input::Message(Message::Notification(notice)) if notice.method == "exit" => break,
            Input::End(end) => return end.map(|()| None),
            _ => {}
        }
    }
    Ok(None)
}

/// Edits that arrive together are analysed together, and always before a request is answered.
fn run(server: &mut Server, inputs: &Receiver<Input>) -> anyhow::Result<bool> {
    let mut is_shut_down = false;
    while let Ok(first) = inputs.recv() {
        let (mut batch, mut next) = (Batch::default(), Some(first));
        while let Some(input) = next {
            match input {
                Input::Disk(event) => batch.add(event, server.folder()),
                Input::End(end) => return Ok(end.map(|()| is_shut_down)?),
                Input::Message(Message::Notification(notice)) if notice.method == "exit" => return Ok(is_shut_down),
                Input::Message(Message::Notification(notice)) => batch.paths.extend(server.take_notice(&notice)),
                Input::Message(Message::Request(request)) if is_shut_down => send(Response::new_err(
                    request.id,
                    ErrorCode::InvalidRequest as i32,
                    "the server is shut down".into(),
                ))?,
                Input::Message(Message::Request(request)) => {
                    is_shut_down = request.method == "shutdown";
                    server.refresh(&std::mem::take(&mut batch).paths)?;
                    send(server.answer(request))?;
                }
                Input::Message(Message::Response(_)) => {}
            }
            next = batch.patience().and_then(|patience| inputs.recv_timeout(patience).ok());
        }
        if !is_shut_down {
            server.refresh(&batch.paths)?;
        }
    }
    Ok(is_shut_down)
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}
