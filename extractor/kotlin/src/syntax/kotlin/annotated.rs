//! How far an annotation reaches.

use super::annotations::skip_prefix;
use super::headers::declaration;
use super::sketch::{Context, sketch};
use super::types::type_after_colon;
use crate::syntax::reader::Reader;

/// Steps over the declaration, parameter, accessor or statement that annotations stand before.
pub(in crate::syntax) fn skip_annotated(reader: &mut Reader) {
    let mut ahead = *reader;
    if declaration(&mut ahead).is_some() {
        *reader = ahead;
        return;
    }
    skip_prefix(reader);
    sketch(reader, Context::Statement);
    type_after_colon(reader);
    if reader.eat("=") {
        sketch(reader, Context::Statement);
    } else if !reader.starts_line() {
        reader.eat("{");
    }
}
