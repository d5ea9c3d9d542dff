//! Messages on standard input and output. A message that cannot be understood does not end the session.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Room for the largest source that is read, with escapes.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

/// The next message, or `None` at the end of the input. Fails only where the next one cannot be found.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    while let Some(length) = content_length(input)? {
        if length > MAX_MESSAGE_BYTES {
            return Err(io::Error::other(format!("a message is larger than {} MB", MAX_MESSAGE_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        input.take(length).read_to_end(&mut bytes)?;
        match serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(&bytes))) {
            Ok(message) => return Ok(Some(message)),
            Err(error) => reject(&error)?,
        }
    }
    Ok(None)
}

fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    for header in input.take(MAX_HEADER_BYTES).lines() {
        let header = header?;
        match header.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if header.is_empty() && length.is_some() => return Ok(length),
            None => return Err(io::Error::other("a message has no valid Content-Length header")),
        }
    }
    Ok(None)
}

/// An editor's buffer can hold half of an emoji, and a Rust string cannot. U+FFFD has the same width.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut repaired, mut next) = (json.to_owned(), 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xd800..0xdc00) if matches!(unit(at + 6), Some(0xdc00..0xe000)) => next = at + 12,
            Some(0xd800..0xe000) => repaired.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    repaired
}

/// JSON-RPC answers with a null id, which `lsp_server` cannot express.
fn reject(error: &serde_json::Error) -> io::Result<()> {
    let code = if error.is_data() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
    let error = json!({"code": code as i32, "message": error.to_string()});
    let text = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush())
}

/// A message's parameters. A client may leave out the required fields that this server has no use for.
pub fn parse<P: DeserializeOwned>(mut params: Value) -> serde_json::Result<P> {
    if let Some(document) = params.get_mut("textDocument").and_then(Value::as_object_mut) {
        document.extend([("languageId".to_owned(), json!("")), ("version".to_owned(), json!(0))]);
    }
    if let Some(context) =
        params.as_object_mut().and_then(|it| it.entry("context").or_insert(json!({})).as_object_mut())
    {
        context.insert("diagnostics".to_owned(), json!([]));
        context.entry("includeDeclaration").or_insert(json!(false));
    }
    serde_json::from_value(params)
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub fn notify<N: lsp_types::Notification>(params: N::Params) -> io::Result<()> {
    send(Notification::new(N::METHOD.into(), params))
}

/// Sends a request whose answer is of no interest.
pub fn request<R: lsp_types::Request>(id: i32, params: R::Params) -> io::Result<()> {
    send(Request::new(id.into(), R::METHOD.into(), params))
}
