//! What suppressions and fixes need to know of a file's text, told from its tokens alone.

use super::lexer::{TokenKind, lex};
use super::reader::Reader;
use super::{Language, SourceFile, Span, java, kotlin};

/// One name in a `@Suppress` or a `@SuppressWarnings`.
#[derive(Clone, Debug, PartialEq)]
pub struct Suppression {
    pub name: String,
    /// The string that holds the name.
    pub span: Span,
    /// The annotated file, declaration or statement, with all its annotations.
    pub covers: Span,
}

/// `name<Types>(arguments) { lambda }`, of which each part after the name may be absent.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenCall {
    pub name: Span,
    pub parentheses: Option<Span>,
    pub arguments: Vec<Span>,
    pub end: u32,
    /// Another call follows, after a dot.
    pub is_chained: bool,
}

impl SourceFile {
    pub fn suppressions(&self) -> Vec<Suppression> {
        if !self.text.contains("Suppress") {
            return Vec::new();
        }
        let whole = Span::new(0, self.text.len());
        let lexed = lex(&self.text, whole, self.language);
        let mut found = Vec::new();
        self.find_suppressions(Reader::new(&self.text, &lexed.tokens), &mut found);
        found
    }

    fn find_suppressions(&self, mut reader: Reader, found: &mut Vec<Suppression>) {
        while !reader.is_done() {
            if reader.is("@") {
                let start = reader;
                let annotations = kotlin::annotations(&mut reader).into_iter();
                for annotation in annotations.filter(|it| it.path.last().is_some_and(|name| is_suppress(name.as_str())))
                {
                    let is_of_file = self.annotations.iter().any(|it| it.span == annotation.span);
                    let covers = if is_of_file { Span::new(0, self.text.len()) } else { self.annotated(start, reader) };
                    let tokens = lex(&self.text, annotation.span, self.language).tokens;
                    found.extend(tokens.iter().filter(|token| token.kind == TokenKind::Quote).map(|quote| {
                        let span = Span { start: quote.span.start, end: tokens[quote.after as usize - 1].span.end };
                        Suppression { name: self.slice(span).trim_matches('"').to_owned(), span, covers }
                    }));
                }
            } else if reader.kind() == Some(TokenKind::Open) {
                self.find_suppressions(reader.enter(), found);
            } else {
                reader.step();
            }
        }
    }

    /// From the first of some annotations to the end of what follows the last.
    fn annotated(&self, first: Reader, mut rest: Reader) -> Span {
        match self.language {
            Language::Kotlin => kotlin::skip_annotated(&mut rest),
            Language::Java => java::skip_annotated(&mut rest),
        }
        rest.span_from(first.at)
    }

    /// Each outermost string literal, with the plain texts in it and in its templates.
    pub fn string_literals(&self) -> Vec<(Span, Vec<&str>)> {
        let tokens = lex(&self.text, Span::new(0, self.text.len()), self.language).tokens;
        let (mut literals, mut next) = (Vec::new(), 0);
        while let Some(offset) = tokens[next..].iter().position(|token| token.kind == TokenKind::Quote) {
            let start = next + offset;
            next = tokens[start].after as usize;
            let texts = tokens[start..next].iter().filter(|token| token.kind == TokenKind::Text);
            let span = Span { start: tokens[start].span.start, end: tokens[next - 1].span.end };
            literals.push((span, texts.map(|token| self.slice(token.span)).collect()));
        }
        literals
    }

    /// The name in `receiver.name(…)` or `name { … }`, if the span holds such a call with no type arguments.
    pub fn callee_without_types(&self, call: Span) -> Option<Span> {
        let tokens = lex(&self.text, call, self.language).tokens;
        let end = tokens.iter().position(|token| token.kind == TokenKind::Open || self.slice(token.span) == "<")?;
        let name = tokens[..end].last().filter(|name| name.kind == TokenKind::Word)?;
        (tokens[end].kind == TokenKind::Open).then_some(name.span)
    }

    /// The Kotlin call whose name starts at an offset.
    pub fn call_at(&self, offset: u32) -> Option<WrittenCall> {
        let lexed = lex(&self.text, Span::new(offset as usize, self.text.len()), self.language);
        let mut reader = Reader::new(&self.text, &lexed.tokens);
        let name = (reader.is_word() && self.language == Language::Kotlin).then(|| reader.span())?;
        reader.step();
        kotlin::type_arguments(&mut reader);
        let parentheses = (reader.is("(") && !reader.starts_line()).then(|| reader.span());
        let arguments = if parentheses.is_some() { kotlin::header_arguments(&mut reader) } else { Vec::new() };
        reader.eat("{");
        let arguments = arguments.iter().map(|argument| argument.value.span).collect();
        Some(WrittenCall { name, parentheses, arguments, end: reader.span_from(0).end, is_chained: reader.is(".") })
    }
}

fn is_suppress(name: &str) -> bool {
    matches!(name, "Suppress" | "SuppressWarnings")
}
