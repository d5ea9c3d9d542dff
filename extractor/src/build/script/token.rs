//! Tokens with their brackets paired, so that a mistake spoils no more than the group that it is in.

/// Code nested deeper than this is not read.
pub const MAX_NESTING: u32 = 64;

/// Java is read as Groovy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Kotlin,
    Groovy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number, or a string in single quotes.
    Literal,
    /// A string in double quotes.
    Template,
    Symbol,
    /// An opening bracket. Closing ones have no token.
    Group,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub starts_line: bool,
    /// How many of the following tokens are inside this group.
    inside: u32,
}

const PAIRS: [&[u8]; 14] =
    [b"->", b"==", b"!=", b"&&", b"||", b"?.", b"?:", b"::", b"+=", b"-=", b"<<", b"<=", b"!!", b"*."];

/// The tokens, and whether something was left open or cannot be read.
pub fn tokenize(text: &str, dialect: Dialect) -> (Vec<Token<'_>>, bool) {
    let text = text.trim_start_matches('\u{feff}');
    let tokens = Vec::with_capacity(text.len() / 8);
    let is_flawed = text.contains('\0');
    let mut lexer = Lexer { text, dialect, at: 0, starts_line: true, is_flawed, tokens, open: Vec::new() };
    while lexer.at < text.len() {
        lexer.advance();
        lexer.is_flawed |= lexer.open.len() > MAX_NESTING as usize;
    }
    while !lexer.open.is_empty() {
        lexer.is_flawed = true;
        lexer.close_innermost();
    }
    (lexer.tokens, lexer.is_flawed)
}

struct Lexer<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    starts_line: bool,
    is_flawed: bool,
    tokens: Vec<Token<'a>>,
    open: Vec<usize>,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

impl Lexer<'_> {
    fn advance(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let run = |accepts: fn(u8) -> bool| rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len());
        match rest {
            [b'\n' | b'\r', ..] => (self.starts_line, self.at) = (true, self.at + 1),
            [b' ' | b'\t', ..] => self.at += run(|byte| byte == b' ' || byte == b'\t'),
            [b'/', b'/', ..] | [b'#', b'!', ..] => self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => self.skip_comment(),
            [b'"' | b'\'' | b'`', ..] => self.quoted(),
            [b'(' | b'[' | b'{', ..] => {
                self.open.push(self.tokens.len());
                self.push(Kind::Group, 1);
            }
            [b')', ..] => self.close("("),
            [b']', ..] => self.close("["),
            [b'}', ..] => self.close("{"),
            [b'0'..=b'9', ..] => self.push(Kind::Literal, run(is_word_byte)),
            [byte, ..] if is_word_byte(*byte) => self.push(Kind::Word, run(is_word_byte)),
            _ => self.push(Kind::Symbol, if PAIRS.iter().any(|pair| rest.starts_with(pair)) { 2 } else { 1 }),
        }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let text = &self.text[self.at..self.at + length];
        self.tokens.push(Token { kind, text, starts_line: std::mem::take(&mut self.starts_line), inside: 0 });
        self.at += length;
    }

    fn close(&mut self, opening: &str) {
        self.at += 1;
        self.starts_line = false;
        while let Some(&innermost) = self.open.last() {
            let matches = self.tokens[innermost].text == opening;
            // A brace also closes the parentheses that a half-typed line left open.
            if !matches && opening != "{" {
                break;
            }
            self.close_innermost();
            if matches {
                return;
            }
            self.is_flawed = true;
        }
        self.is_flawed = true;
    }

    fn close_innermost(&mut self) {
        if let Some(start) = self.open.pop() {
            self.tokens[start].inside = (self.tokens.len() - start - 1) as u32;
        }
    }

    fn skip_comment(&mut self) {
        let mut depth = 0;
        loop {
            match &self.text.as_bytes()[self.at..] {
                [] => return self.is_flawed = true,
                [b'/', b'*', ..] if depth == 0 || self.dialect == Dialect::Kotlin => depth += 1,
                [b'*', b'/', ..] if depth == 1 => return self.at += 2,
                [b'*', b'/', ..] => depth -= 1,
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            self.at += 2;
        }
    }

    fn quoted(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let quote = rest[0];
        let delimiter = if rest.starts_with(&[quote; 3]) { &rest[..3] } else { &rest[..1] };
        let (length, is_closed) = string_length(&rest[delimiter.len()..], delimiter);
        let kind = match quote {
            b'"' => Kind::Template,
            b'`' => Kind::Word,
            _ => Kind::Literal,
        };
        self.at += delimiter.len();
        self.push(kind, length);
        self.at += if is_closed { delimiter.len() } else { 0 };
        self.is_flawed |= !is_closed;
    }
}

/// The length of a string's content, and whether its delimiter follows.
fn string_length(bytes: &[u8], delimiter: &[u8]) -> (usize, bool) {
    let (mut at, mut braces) = (0, 0);
    while at < bytes.len() {
        match &bytes[at..] {
            // Of four quotes in a row, the first belongs to the text.
            [b'"', b'"', b'"', b'"', ..] if delimiter.len() == 3 => {}
            rest if braces == 0 && rest.starts_with(delimiter) => return (at, true),
            [b'\n' | b'\r', ..] if braces == 0 && delimiter.len() == 1 => return (at, false),
            [b'\\', b'\\' | b'"' | b'\'' | b'$', ..] if delimiter.len() == 1 => at += 1,
            [b'$', b'{', ..] if delimiter[0] == b'"' => (braces, at) = (braces + 1, at + 1),
            [b'{', ..] if braces > 0 => braces += 1,
            [b'}', ..] if braces > 0 => braces -= 1,
            _ => {}
        }
        at += 1;
    }
    (bytes.len(), false)
}

/// A position among the tokens of one group.
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    tokens: &'t [Token<'a>],
    pub dialect: Dialect,
    pub nesting: u32,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>], dialect: Dialect, nesting: u32) -> Self {
        Self { tokens: if nesting > MAX_NESTING { &[] } else { tokens }, dialect, nesting }
    }

    pub fn remaining(&self) -> usize {
        self.tokens.len()
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens.first().copied().unwrap_or(Token { kind: Kind::End, text: "", starts_line: true, inside: 0 })
    }

    pub fn peek_second(&self) -> Token<'a> {
        let mut ahead = *self;
        ahead.take();
        ahead.peek()
    }

    /// Takes a token, or a whole group.
    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens = self.tokens.get(1 + token.inside as usize..).unwrap_or_default();
        token
    }

    pub fn is_at(&self, text: &str) -> bool {
        self.peek().code() == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(text);
        if found {
            self.take();
        }
        found
    }

    pub fn word(&mut self) -> Option<&'a str> {
        (self.peek().kind == Kind::Word).then(|| self.take().text)
    }

    pub fn group(&mut self, opening: &str) -> Option<Self> {
        if !self.is_at(opening) {
            return None;
        }
        let inside = &self.tokens[1..=self.peek().inside as usize];
        self.take();
        Some(Self::new(inside, self.dialect, self.nesting + 1))
    }
}

impl<'a> Token<'a> {
    /// Its text, unless it is a string's, which must not be taken for a keyword or a symbol.
    pub fn code(&self) -> &'a str {
        if matches!(self.kind, Kind::Literal | Kind::Template) { "" } else { self.text }
    }
}
