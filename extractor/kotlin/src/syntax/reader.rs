//! A cursor over tokens, for which a bracket with all that it encloses is one step.

use std::ops::Range;

use super::lexer::{Token, TokenKind};
use super::{Code, Declaration, MAX_HEADER_NESTING, Modifiers, Span};
use crate::{Name, name};

/// A copy is a look ahead, which is taken by assigning it back.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub text: &'a str,
    tokens: &'a [Token],
    pub at: usize,
    end: usize,
    nesting: usize,
    /// Something was missing or left over.
    pub is_broken: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Self { text, tokens, at: 0, end: tokens.len(), nesting: 0, is_broken: false }
    }

    pub fn over(&self, tokens: Range<usize>) -> Self {
        Self { at: tokens.start, end: tokens.end, is_broken: false, ..*self }
    }

    /// A look ahead that is not broken yet.
    pub fn afresh(&self) -> Self {
        self.over(self.at..self.end)
    }

    /// A reader of the tokens that start within a span.
    pub fn over_span(&self, span: Span) -> Self {
        let index = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        self.over(index(span.start)..index(span.end))
    }

    #[inline]
    pub fn token(&self) -> Option<&'a Token> {
        if self.at < self.end { self.tokens.get(self.at) } else { None }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    /// The current token as written, or nothing at the end.
    #[inline]
    pub fn peek(&self) -> &'a str {
        self.token().map_or("", |token| token.span.of(self.text))
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.token().is_some_and(|token| {
            self.text.as_bytes()[token.span.start as usize..token.span.end as usize] == *text.as_bytes()
        })
    }

    pub fn kind(&self) -> Option<TokenKind> {
        self.token().map(|token| token.kind)
    }

    pub fn is_word(&self) -> bool {
        self.kind() == Some(TokenKind::Word)
    }

    pub fn starts_line(&self) -> bool {
        self.token().is_some_and(|token| token.starts_line)
    }

    /// No space stands before the current token.
    pub fn is_attached(&self) -> bool {
        self.token().is_some_and(|token| self.at > 0 && self.tokens[self.at - 1].span.end == token.span.start)
    }

    pub fn previous(&self) -> &'a str {
        self.at.checked_sub(1).map_or("", |index| self.tokens[index].span.of(self.text))
    }

    #[inline]
    pub fn step(&mut self) {
        if let Some(token) = self.token() {
            self.at = token.after as usize;
        }
    }

    #[inline]
    pub fn ahead(mut self) -> Self {
        self.step();
        self
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is(text);
        if is_there {
            self.step();
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) {
        self.is_broken |= !self.eat(text);
    }

    /// Notes that something which had to be read is missing.
    pub fn require<T>(&mut self, read: Option<T>) -> Option<T> {
        self.is_broken |= read.is_none();
        read
    }

    pub fn ends_statement(&self) -> bool {
        self.is_done() || self.starts_line() || self.is(";")
    }

    /// Takes one step, and more until a statement could end.
    pub fn skip_line(&mut self) {
        self.step();
        while !self.ends_statement() {
            self.step();
        }
    }

    pub fn skip_rest(&mut self) {
        self.at = self.end.max(self.at);
    }

    /// The span of the current token with all that it encloses.
    pub fn span(&self) -> Span {
        self.ahead().span_from(self.at)
    }

    /// From the token at `start` to the last one read. Empty if none was read.
    pub fn span_from(&self, start: usize) -> Span {
        let end = self.at.checked_sub(1).map_or(0, |last| self.tokens[last].span.end);
        Span { start: if start < self.at { self.tokens[start].span.start } else { end }, end }
    }

    pub fn name(&mut self) -> Option<Name> {
        let word = self.token()?.word(self.text)?;
        self.step();
        Some(Name::new(word))
    }

    /// A name that must be there, and its span.
    pub fn declared_name(&mut self) -> (Name, Span) {
        let start = self.at;
        let name = self.name();
        (self.require(name).unwrap_or(name!("<missing>")), self.span_from(start))
    }

    /// Reads the `a =` of a named argument.
    pub fn argument_name(&mut self) -> Option<Name> {
        let name = self.ahead().is("=").then(|| self.name())??;
        self.step();
        Some(name)
    }

    /// Steps over a dot that a name follows.
    pub fn eat_dot_before_word(&mut self) -> bool {
        self.is(".") && self.ahead().is_word() && self.eat(".")
    }

    pub fn dotted_path(&mut self) -> Vec<Name> {
        let mut path = Vec::from_iter(self.name());
        while self.eat_dot_before_word() {
            path.extend(self.name());
        }
        path
    }

    pub fn block(&mut self) -> Option<Code> {
        let span = self.span();
        self.eat("{").then(|| Code::new(span, true))
    }

    /// Steps over the current bracket or string, and returns a reader of its content, broken if it has no end.
    pub fn enter(&mut self) -> Self {
        let start = self.at;
        self.step();
        let mut inside = self.over((start + 1).min(self.at)..self.at.saturating_sub(1));
        inside.is_broken = self.previous().is_empty();
        inside
    }

    /// Reads the items between the current brackets. After a broken item it goes on at the next comma.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        let mut inside = self.enter();
        let mut items = Vec::new();
        while !inside.is_done() {
            let read = item(&mut inside);
            items.extend(inside.require(read));
            while !inside.is_done() && !inside.eat(",") {
                inside.is_broken = true;
                inside.step();
            }
        }
        self.is_broken |= inside.is_broken;
        trimmed(items)
    }

    /// Reads `<a, b>`, or nothing at all if that is not what stands here.
    pub fn angled<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.is("<").then_some(())?;
        let mut ahead = self.ahead();
        let items = ahead.nested(|ahead| {
            let mut items = Vec::new();
            while !ahead.eat(">") {
                items.push(item(ahead)?);
                (ahead.eat(",") || ahead.is(">")).then_some(())?;
            }
            Some(items)
        })?;
        *self = ahead;
        Some(trimmed(items))
    }

    /// Guards a recursion that no bracket bounds.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.nesting >= MAX_HEADER_NESTING {
            return None;
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Reads a declaration, gives it its span, and marks it broken instead of what surrounds it.
    pub fn declare(&mut self, read: impl FnOnce(&mut Self) -> Option<Declaration>) -> Option<Declaration> {
        let mut ahead = self.afresh();
        let mut declaration = ahead.nested(read)?;
        declaration.span = ahead.span_from(self.at);
        declaration.modifiers.set(Modifiers::BROKEN, ahead.is_broken);
        self.at = ahead.at;
        Some(declaration)
    }
}

/// For a list that stays in a tree. Most have one item and room for four, which was half the memory of a large build.
pub(super) fn trimmed<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() == items.capacity() {
        return items;
    }
    // The allocator would keep a block that is shrunk by less than half.
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}
