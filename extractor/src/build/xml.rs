//! Parses manifests and POMs.

use roxmltree::{Document, Error};

/// The parser recurses into elements, so it must not be given more open ones than the stack can hold.
const MAX_DEPTH: usize = 128;

pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.contains("/>") {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Err(Error::NodesLimitReached);
        }
    }
    Document::parse(text.trim_start())
}
