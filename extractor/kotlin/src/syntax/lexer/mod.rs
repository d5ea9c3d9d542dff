//! Kotlin and Java text as tokens whose brackets always balance, however broken the text.

mod brackets;
mod strings;

use memchr::{memchr, memchr2};

use super::{Flaw, Language, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// An identifier, with its backticks, or a keyword.
    Word,
    Number,
    Character,
    /// An operator or punctuation. `>` and `?` stand alone, since they also end types.
    Symbol,
    /// `(`, `[`, `{` or a template's `${`.
    Open,
    /// The start of a string. Text, words and templates follow until its close.
    Quote,
    /// Ends an `Open` or a `Quote`. It is empty where the text lacks it.
    Close,
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub starts_line: bool,
    pub span: Span,
    /// The index of the token after this one, and after all that it encloses.
    pub after: u32,
}

impl Token {
    /// The identifier or keyword that this is, without backticks.
    #[inline]
    pub fn word(self, text: &str) -> Option<&str> {
        let written = (self.kind == TokenKind::Word).then(|| self.span.of(text))?;
        Some(if written.starts_with('`') { &written[1..written.len() - 1] } else { written })
    }
}

pub(super) struct Lexed {
    pub tokens: Vec<Token>,
    pub flaw: Option<Flaw>,
}

pub(super) fn lex(text: &str, span: Span, language: Language) -> Lexed {
    Lexer::new(text, span, language).run()
}

/// For half-typed text: a declaration at the left margin closes whatever is still open.
pub(super) fn lex_by_margin(text: &str, span: Span, language: Language) -> Lexed {
    Lexer { trusts_margin: true, ..Lexer::new(text, span, language) }.run()
}

/// Looking for a missing end reads the rest of the file, so it is done only this often.
const MAX_RESTARTS: u32 = 8;

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    language: Language,
    at: usize,
    starts_line: bool,
    trusts_margin: bool,
    restarts: u32,
    /// The indices of the brackets and quotes that are not closed yet.
    open: Vec<usize>,
    tokens: Vec<Token>,
    flaw: Option<Flaw>,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, span: Span, language: Language) -> Self {
        let text = &text[..span.end as usize];
        Self {
            text,
            bytes: text.as_bytes(),
            language,
            at: span.start as usize,
            starts_line: true,
            trusts_margin: false,
            restarts: 0,
            open: Vec::new(),
            tokens: Vec::with_capacity((span.end - span.start) as usize / 5 + 4),
            flaw: None,
        }
    }

    fn run(mut self) -> Lexed {
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.push(TokenKind::Word, self.word_end(self.at + 1)),
                b' ' | b'\t' | 0x0c => self.at += 1,
                b'\n' | b'\r' => self.line_break(),
                b'(' | b'[' | b'{' => self.open(TokenKind::Open, self.at + 1),
                b')' | b']' => self.close_bracket(byte),
                b'}' => self.close_brace(),
                b',' | b';' | b'@' | b'>' => self.push(TokenKind::Symbol, self.at + 1),
                b'"' => self.string(self.at),
                b'$' => self.dollars(),
                b'\'' => self.character(),
                b'`' => self.quoted_word(),
                b'0'..=b'9' => self.number(),
                b'.' if self.byte(self.at + 1).is_ascii_digit() => self.number(),
                b'/' if self.byte(self.at + 1) == b'/' => self.at = self.line_end(self.at),
                b'/' if self.byte(self.at + 1) == b'*' => self.block_comment(),
                0x80.. => self.beyond_ascii(),
                ..b' ' => self.stray(self.at + 1, "this is binary data, not source text"),
                _ => self.push(TokenKind::Symbol, self.at + symbol_length(&self.bytes[self.at..])),
            }
        }
        self.abandon_all();
        Lexed { tokens: self.tokens, flaw: self.flaw }
    }

    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn push(&mut self, kind: TokenKind, end: usize) {
        let after = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind, starts_line: self.starts_line, span: Span::new(self.at, end), after });
        self.starts_line = false;
        self.at = end;
    }

    #[cold]
    fn report(&mut self, span: Span, message: &str) {
        self.flaw.get_or_insert_with(|| Flaw { span, message: message.to_owned(), past_limit: false });
    }

    #[cold]
    fn stray(&mut self, end: usize, message: &str) {
        self.report(Span::new(self.at, end), message);
        self.push(TokenKind::Symbol, end);
    }

    fn line_break(&mut self) {
        self.starts_line = true;
        self.at += 1;
        if self.trusts_margin {
            self.close_before_declaration();
        }
        while let Some(chunk) = self.bytes[self.at..].first_chunk() {
            let spaces = (u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / 8;
            self.at += spaces as usize;
            if spaces < 8 {
                break;
            }
        }
    }

    fn line_end(&self, from: usize) -> usize {
        memchr2(b'\n', b'\r', &self.bytes[from..]).map_or(self.bytes.len(), |offset| from + offset)
    }

    #[inline(always)]
    fn word_end(&self, mut end: usize) -> usize {
        while WORD_BYTES[self.byte(end) as usize] {
            end += 1;
        }
        if self.byte(end).is_ascii() { end } else { self.end_of_run(end, |next| next == '$' || is_word_part(next)) }
    }

    fn end_of_run(&self, from: usize, belongs: impl Fn(char) -> bool) -> usize {
        self.text[from..].find(|next| !belongs(next)).map_or(self.bytes.len(), |offset| from + offset)
    }

    #[cold]
    fn beyond_ascii(&mut self) {
        let end = self.text.ceil_char_boundary(self.at + 1);
        let character = &self.text[self.at..end];
        if character.starts_with(is_word_part) {
            self.push(TokenKind::Word, self.word_end(end));
        } else if character == "\u{feff}" || character.starts_with(char::is_whitespace) {
            self.at = end;
        } else {
            self.stray(end, "this character cannot stand outside a string or a comment");
        }
    }

    fn quoted_word(&mut self) {
        let end = self.end_of_run(self.at + 1, |next| !matches!(next, '`' | '\n' | '\r'));
        match self.byte(end) {
            b'`' => self.push(TokenKind::Word, end + 1),
            _ => self.stray(self.at + 1, "this backtick is never closed"),
        }
    }

    fn number(&mut self) {
        let is_hex = self.byte(self.at + 1).eq_ignore_ascii_case(&b'x');
        let mut end = self.at + 1;
        loop {
            let continues = match self.byte(end) {
                b'.' if self.language == Language::Java => true,
                b'.' => self.byte(end + 1).is_ascii_digit(),
                b'+' | b'-' => !is_hex && self.byte(end - 1).eq_ignore_ascii_case(&b'e'),
                byte => byte.is_ascii_alphanumeric() || byte == b'_',
            };
            if !continues {
                return self.push(TokenKind::Number, end);
            }
            end += 1;
        }
    }

    fn block_comment(&mut self) {
        let (mut depth, mut from) = (1, self.at + 2);
        while let Some(offset) = memchr(b'/', &self.bytes[from..]) {
            let slash = from + offset;
            from = slash + 1;
            if offset > 0 && self.bytes[slash - 1] == b'*' {
                depth -= 1;
            } else if self.language == Language::Kotlin && self.byte(from) == b'*' {
                depth += 1;
                from += 1;
            }
            if depth == 0 {
                self.at = from;
                return;
            }
        }
        self.report(Span::new(self.at, self.at + 2), "this comment is never closed");
        self.at = self.restart_after(self.at);
    }

    /// Where to go on after a comment or a raw string that has no end.
    fn restart_after(&mut self, start: usize) -> usize {
        self.restarts += 1;
        if self.restarts > MAX_RESTARTS { self.bytes.len() } else { self.line_end(start) }
    }
}

/// Beyond letters and digits, this takes in combining accents, and what a decoder puts for a byte it cannot read.
fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '\u{300}'..='\u{36f}' | char::REPLACEMENT_CHARACTER)
}

fn symbol_length(rest: &[u8]) -> usize {
    match rest {
        [b'?', b':', b':', ..] => 1,
        [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'<' | b'.', ..] => 3,
        [b'=' | b'!' | b'<' | b'+' | b'-' | b'*' | b'/' | b'%', b'=', ..]
        | [b'-', b'>' | b'-', ..]
        | [b':' | b'?', b':', ..]
        | [b'+', b'+', ..]
        | [b'.', b'.', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..] => 2,
        _ => 1,
    }
}
