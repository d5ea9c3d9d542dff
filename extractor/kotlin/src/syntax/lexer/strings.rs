//! Strings, their templates, and characters.

use memchr::memmem;

use super::{Lexer, TokenKind, is_word_part};
use crate::syntax::Language;

const TRIPLE_QUOTE: &[u8] = b"\"\"\"";

impl Lexer<'_> {
    pub(super) fn character(&mut self) {
        let content = self.at + if self.byte(self.at + 1) == b'\\' { 3 } else { 2 };
        // The longest character, `'\uFFFF'`, has eight bytes.
        match (content..self.at + 8).find(|&end| self.byte(end) == b'\'') {
            Some(end) => self.push(TokenKind::Character, end + 1),
            None => self.stray(self.at + 1, "this character is never closed"),
        }
    }

    /// Dollars start a name, or say how many of them start a template in the string that follows.
    pub(super) fn dollars(&mut self) {
        let end = self.end_of_run(self.at, |next| next == '$');
        match self.byte(end) {
            b'"' => self.string(end),
            _ => self.push(TokenKind::Word, self.word_end(end)),
        }
    }

    pub(super) fn string(&mut self, quote: usize) {
        let is_multiline = self.bytes[quote..].starts_with(TRIPLE_QUOTE);
        self.open(TokenKind::Quote, quote + if is_multiline { 3 } else { 1 });
        if is_multiline && memmem::find(&self.bytes[self.at..], TRIPLE_QUOTE).is_none() {
            self.abandon();
            self.at = self.restart_after(self.at);
        } else {
            self.string_content();
        }
    }

    /// Reads the innermost open string to its end or to its next `${`.
    pub(super) fn string_content(&mut self) {
        let Some(quote) = self.innermost() else { return };
        let opening = quote.span.of(self.text);
        let is_multiline = opening.as_bytes().ends_with(TRIPLE_QUOTE);
        let dollars = (opening.len() - if is_multiline { 3 } else { 1 }).max(1);
        let is_kotlin = self.language == Language::Kotlin;
        let mut end = self.at;
        while let Some(&byte) = self.bytes.get(end) {
            match byte {
                b'"' if !is_multiline => return self.close_string(end, 1),
                b'"' if self.bytes[end..].starts_with(TRIPLE_QUOTE) => {
                    return self.close_string(self.end_of_run(end, |next| next == '"') - 3, 3);
                }
                b'\n' | b'\r' if !is_multiline => break,
                b'\\' if !(is_multiline && is_kotlin) && matches!(self.byte(end + 1), b'"' | b'\\' | b'$') => end += 2,
                b'$' if is_kotlin => {
                    let run = end;
                    end = self.end_of_run(run, |next| next == '$');
                    if end - run >= dollars && self.byte(end) == b'{' {
                        self.text_until(end - dollars);
                        return self.open(TokenKind::Open, end + 1);
                    } else if end - run >= dollars {
                        end = self.name_in_string(end - dollars, end);
                    }
                }
                _ => end += 1,
            }
        }
        self.text_until(end);
        self.abandon();
    }

    /// Reads `$name` if a name follows the dollars, and returns where the text goes on.
    fn name_in_string(&mut self, dollars: usize, start: usize) -> usize {
        let end = match self.byte(start) {
            b'0'..=b'9' => start,
            b'`' => {
                let end = self.end_of_run(start + 1, |next| !matches!(next, '`' | '"' | '$' | '\n' | '\r'));
                if self.byte(end) == b'`' && end > start + 1 { end + 1 } else { start }
            }
            _ => self.end_of_run(start, is_word_part),
        };
        if end > start {
            self.text_until(dollars);
            self.at = start;
            self.push(TokenKind::Word, end);
        }
        end
    }

    fn close_string(&mut self, quote: usize, length: usize) {
        self.text_until(quote);
        self.close(quote + length);
    }

    fn text_until(&mut self, end: usize) {
        if end > self.at {
            self.push(TokenKind::Text, end);
        }
    }
}
