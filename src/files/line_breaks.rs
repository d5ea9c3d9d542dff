//! A lone CR breaks a line in Kotlin and in editors. The analysis sees LF in its place, at the same offset.

use similar::{ChangeTag, TextDiff};

pub fn lone_cr_to_lf(text: String) -> String {
    let is_lone = |&at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| is_lone(&at)) {
        return text;
    }
    text.char_indices()
        .map(|(at, character)| if character == '\r' && is_lone(&at) { '\n' } else { character })
        .collect()
}

/// An edit of a text that went through [`lone_cr_to_lf`], with the original's line breaks.
pub(super) fn restore(original: &str, edited: &str) -> String {
    let read = lone_cr_to_lf(original.to_owned());
    if read == original {
        return edited.to_owned();
    }
    let (mut restored, mut offset) = (String::new(), 0);
    let new_break = if original.contains('\n') { "\n" } else { "\r" };
    for change in TextDiff::from_lines(read.as_str(), edited).iter_all_changes() {
        let line = change.value();
        match change.tag() {
            ChangeTag::Equal => restored += &original[offset..offset + line.len()],
            ChangeTag::Insert => restored += &line.replace('\n', new_break),
            ChangeTag::Delete => {}
        }
        offset += if change.tag() == ChangeTag::Insert { 0 } else { line.len() };
    }
    restored
}
