//! Text to tokens.

use crate::{Diagnostic, SourceId, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Digits,
    /// A string literal, with its escapes resolved.
    Text(String),
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The `///` lines just before it.
    pub doc: Vec<&'a str>,
}

fn sign_length(text: &[u8]) -> Option<usize> {
    match text {
        [b':', b'-', ..] | [b'<', b':', ..] | [b'<' | b'>' | b'!', b'=', ..] => Some(2),
        [first, ..] if first.is_ascii_punctuation() && b"(),.{}:<>=!@$+-*/%".contains(first) => Some(1),
        _ => None,
    }
}

/// The tokens of a text. The last is always [`Kind::End`].
pub fn tokens(source: SourceId, text: &str) -> Result<Vec<Token<'_>>, Diagnostic> {
    let mut lexer = Lexer { source, text, position: 0 };
    let mut tokens = Vec::with_capacity(text.len() / 6);
    loop {
        let doc = lexer.skip_comments()?;
        let start = lexer.position;
        let kind = lexer.token()?;
        let is_last = kind == Kind::End;
        tokens.push(Token { kind, text: &text[start..lexer.position], span: lexer.since(start), doc });
        if is_last {
            return Ok(tokens);
        }
    }
}

struct Lexer<'a> {
    source: SourceId,
    text: &'a str,
    position: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn since(&self, start: usize) -> Span {
        Span { source: self.source, start, end: self.position }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|next| !wanted(next)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    fn take(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.position += next.len_utf8())
    }

    /// Skips to the next token, and gives the documentation lines on the way.
    fn skip_comments(&mut self) -> Result<Vec<&'a str>, Diagnostic> {
        let mut doc = Vec::new();
        loop {
            self.take_while(|next| next.is_whitespace() || next == '\u{feff}');
            let start = self.position;
            if self.rest().starts_with("//") {
                let line = self.rest().split('\n').next().unwrap_or_default();
                self.position += line.len();
                let line = line.strip_prefix("///");
                doc.extend(line.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()));
            } else if self.rest().starts_with("/*") {
                self.position += 2;
                let unclosed = || Diagnostic::error(self.since(start), "this comment is never closed with `*/`");
                self.position += self.rest().find("*/").ok_or_else(unclosed)? + 2;
            } else {
                return Ok(doc);
            }
        }
    }

    fn token(&mut self) -> Result<Kind, Diagnostic> {
        let start = self.position;
        if let Some(length) = sign_length(self.rest().as_bytes()) {
            self.position += length;
            return Ok(Kind::Sign);
        }
        match self.take() {
            None => Ok(Kind::End),
            Some('"') => self.string(start),
            Some('0'..='9') => {
                self.take_while(|next| next.is_ascii_digit());
                Ok(Kind::Digits)
            }
            Some(first) if first.is_alphabetic() || first == '_' => {
                self.take_while(|next| next.is_alphanumeric() || next == '_');
                Ok(Kind::Word)
            }
            Some(other) => {
                let error = Diagnostic::error(self.since(start), format!("unexpected character {other:?}"));
                Err(match other {
                    ';' | '|' => error.with_help("write one rule for each alternative"),
                    '\'' => error.with_help("strings stand in double quotes"),
                    _ => error,
                })
            }
        }
    }

    fn string(&mut self, start: usize) -> Result<Kind, Diagnostic> {
        let mut value = String::new();
        loop {
            value.push_str(self.take_while(|next| !matches!(next, '"' | '\\' | '\n')));
            let (so_far, escape) = (self.since(start), self.position);
            match self.take() {
                Some('"') => return Ok(Kind::Text(value)),
                Some('\\') => value.push(match self.take() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(literal @ ('"' | '\\')) => literal,
                    _ => {
                        let error = Diagnostic::error(self.since(escape), "unknown escape");
                        return Err(error.with_help(r#"the escapes are \\, \", \n and \t"#));
                    }
                }),
                _ => return Err(Diagnostic::error(so_far, "this string is not closed on its line")),
            }
        }
    }
}
