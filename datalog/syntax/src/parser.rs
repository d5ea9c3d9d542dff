//! A cursor over tokens.

use super::Name;
use super::lexer::{self, Kind, Token};
use crate::{Diagnostic, SourceId, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

/// The most entries of one comma-separated list, which keeps checking a rule quick.
const LIST_LIMIT: usize = 100;

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: SourceId, text: &'a str) -> Parsed<Self> {
        Ok(Self { tokens: lexer::tokens(source, text)?, position: 0 })
    }

    pub fn peek(&self, ahead: usize) -> &Token<'a> {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Span {
        let span = self.peek(0).span;
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    /// From `start` to the last token that was taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let token = self.peek(0);
        match token.kind {
            Kind::End => {
                let last = self.tokens[self.position.saturating_sub(1)].span;
                Diagnostic::error(last, format!("expected {what}, but the text ends here"))
            }
            _ => Diagnostic::error(token.span, format!("expected {what}, found `{}`", token.text)),
        }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.peek(0).kind == Kind::Word { Ok(self.take_name()) } else { Err(self.expected(what)) }
    }

    pub fn take_name(&mut self) -> Name {
        Name { text: self.peek(0).text.into(), span: self.advance() }
    }

    /// Digits, with a minus sign or without.
    pub fn number(&mut self) -> Parsed<i32> {
        let start = self.peek(0).span;
        let sign = if self.eat("-") { "-" } else { "" };
        if self.peek(0).kind != Kind::Digits {
            return Err(self.expected("a number"));
        }
        let text = format!("{sign}{}", self.take_name().text);
        text.parse().map_err(|_| Diagnostic::error(self.since(start), "this number does not fit in 32 bits"))
    }

    /// One or more entries, separated by commas.
    pub fn list<T>(&mut self, mut entry: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut entries = Vec::with_capacity(4);
        entries.push(entry(self)?);
        while self.eat(",") {
            if entries.len() == LIST_LIMIT {
                let message = format!("a list may have at most {LIST_LIMIT} entries");
                return Err(Diagnostic::error(self.peek(0).span, message));
            }
            entries.push(entry(self)?);
        }
        Ok(entries)
    }

    pub fn parenthesized<T>(&mut self, entry: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(")?;
        if self.eat(")") {
            return Ok(Vec::new());
        }
        let entries = self.list(entry)?;
        if self.eat(")") { Ok(entries) } else { Err(self.expected("`,` or `)`")) }
    }
}
