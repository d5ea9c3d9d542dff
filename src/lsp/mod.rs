//! The live analysis, served to editors.

mod actions;
mod capabilities;
mod diagnostics;
mod document;
mod folder;
mod hover;
mod inlay_hints;
mod navigation;
mod server;
mod transport;
mod uris;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use lsp_server::{ErrorCode, Message, Request, Response};
use server::Server;
use transport::send;

use crate::analysis::Root;
use crate::live::{Batch, DiskEvent, LoadSettings};

/// Says how a workspace folder is to be analysed.
pub type Configure = Box<dyn Fn(&Path) -> anyhow::Result<(Root, LoadSettings)>>;

enum Input {
    Message(Message),
    /// With the root that is watched.
    Disk(DiskEvent, PathBuf),
    /// The editor has closed the connection, or has broken the protocol.
    End(io::Result<()>),
}

/// Serves until the editor says `exit` or leaves. Gives whether it asked for a shutdown first.
pub fn serve(default_folder: &Path, configure: Configure) -> anyhow::Result<bool> {
    let (sender, inputs) = mpsc::channel();
    read_messages(sender.clone());
    let Some(initialize) = await_initialize(&inputs)? else { return Ok(false) };
    send(Response::new_ok(initialize.id, capabilities::of_server()))?;
    let server = Server::start(&initialize.params, default_folder, configure, sender)?;
    // Freeing the analysis would only delay the exit.
    run(&mut std::mem::ManuallyDrop::new(server), &inputs)
}

fn read_messages(sender: Sender<Input>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let end = loop {
            match transport::receive(&mut input) {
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
            Input::Message(Message::Request(request)) => {
                send(refusal(request, ErrorCode::ServerNotInitialized, "send `initialize` first"))?
            }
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
                Input::Disk(event, root) => batch.add(event, &root),
                Input::End(end) => return Ok(end.map(|()| is_shut_down)?),
                Input::Message(Message::Notification(notice)) if notice.method == "exit" => return Ok(is_shut_down),
                Input::Message(Message::Notification(notice)) => server.take_notification(notice)?,
                Input::Message(Message::Request(request)) if is_shut_down => {
                    send(refusal(request, ErrorCode::InvalidRequest, "the server is shut down"))?
                }
                Input::Message(Message::Request(request)) => {
                    is_shut_down = request.method == "shutdown";
                    server.refresh(std::mem::take(&mut batch).paths)?;
                    send(server.answer(request))?;
                }
                Input::Message(Message::Response(_)) => {}
            }
            next = batch.patience().and_then(|patience| inputs.recv_timeout(patience).ok());
        }
        if !is_shut_down {
            server.refresh(batch.paths)?;
        }
    }
    Ok(is_shut_down)
}

fn refusal(request: Request, code: ErrorCode, reason: &str) -> Response {
    Response::new_err(request.id, code as i32, reason.to_owned())
}
