//! How far an annotation reaches.

use crate::syntax::reader::Reader;

/// Steps over the declaration or parameter that annotations stand before.
pub(in crate::syntax) fn skip_annotated(reader: &mut Reader) {
    let mut has_value = false;
    while !reader.is_done() && !reader.is(";") {
        has_value |= reader.is("=");
        let is_body = reader.is("{") && !has_value;
        reader.step();
        if is_body {
            return;
        }
    }
}
