//! Pairs brackets, and supplies the closing ones that half-typed text lacks.

use super::{Lexer, Token, TokenKind};
use crate::syntax::{Flaw, MAX_NESTING, Span};

const DECLARATION_STARTS: &str = "abstract actual annotation class const data enum expect fun inline interface \
    internal object open private public sealed suspend typealias val var";

impl Lexer<'_> {
    #[inline]
    pub(super) fn open(&mut self, kind: TokenKind, end: usize) {
        let span = Span::new(self.at, end);
        self.open.push(self.tokens.len());
        self.push(kind, end);
        if self.open.len() > MAX_NESTING {
            let message = format!("brackets and string templates nest more than {MAX_NESTING} deep");
            self.flaw = Some(Flaw { span, message, past_limit: true });
            self.at = self.bytes.len();
        }
    }

    #[inline]
    pub(super) fn close(&mut self, end: usize) {
        self.push(TokenKind::Close, end);
        if let Some(opener) = self.open.pop() {
            self.tokens[opener].after = self.tokens.len() as u32;
        }
    }

    pub(super) fn innermost(&self) -> Option<Token> {
        self.open.last().map(|&opener| self.tokens[opener])
    }

    fn innermost_byte(&self) -> Option<u8> {
        self.innermost().map(|opener| self.byte(opener.span.start as usize))
    }

    #[inline]
    pub(super) fn close_bracket(&mut self, closer: u8) {
        match (self.innermost_byte(), closer) {
            (Some(b'('), b')') | (Some(b'['), b']') => self.close(self.at + 1),
            _ => self.stray(self.at + 1, "this bracket closes nothing"),
        }
    }

    pub(super) fn close_brace(&mut self) {
        while matches!(self.innermost_byte(), Some(b'(' | b'[')) {
            self.abandon();
        }
        match self.innermost_byte() {
            Some(b'{') => self.close(self.at + 1),
            Some(_) => {
                self.close(self.at + 1);
                self.string_content();
            }
            None => self.stray(self.at + 1, "this brace closes nothing"),
        }
    }

    /// Closes the innermost bracket or string right after the last token.
    #[cold]
    pub(super) fn abandon(&mut self) {
        let (Some(opener), Some(last)) = (self.open.pop(), self.tokens.last()) else { return };
        let span = Span { start: last.span.end, end: last.span.end };
        let after = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind: TokenKind::Close, starts_line: false, span, after });
        self.tokens[opener].after = after;
        let message = match self.tokens[opener].kind {
            TokenKind::Quote => "this string is never closed",
            _ => "this bracket is never closed",
        };
        self.report(self.tokens[opener].span, message);
    }

    pub(super) fn abandon_all(&mut self) {
        while !self.open.is_empty() {
            self.abandon();
        }
    }

    #[cold]
    pub(super) fn close_before_declaration(&mut self) {
        let word = &self.text[self.at..self.word_end(self.at)];
        if self.byte(self.at) == b'@' || !word.is_empty() && DECLARATION_STARTS.split(' ').any(|start| start == word) {
            self.abandon_all();
        }
    }
}
