//! One source file: skimmed at once, parsed on demand.

use std::hash::Hasher;
use std::sync::OnceLock;

use rustc_hash::FxHasher;

use super::lexer::{TokenKind, lex};
use super::reader::Reader;
use super::word_filter::WordFilter;
use super::{Annotation, Code, Declaration, DeclarationKind, Expr, Modifiers, WordHash, java, kotlin};
use crate::Name;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(super) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(super) fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Kotlin,
    Java,
}

/// An import. `import a.b.C as D` has the parent `a.b`, the name `C` and the alias `D`.
#[derive(Clone, Debug)]
pub struct Import {
    pub parent: Name,
    /// `None` for a star import.
    pub name: Option<Name>,
    pub alias: Option<Name>,
    pub span: Span,
}

/// What the skim knows of a top-level declaration.
#[derive(Debug)]
pub struct Outline {
    pub name: Name,
    pub kind: DeclarationKind,
    /// From its first annotation or modifier to its end.
    pub span: Span,
    pub(super) name_span: Span,
    pub(super) parsed: OnceLock<Box<Declaration>>,
}

/// Why the skim could not read a file to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub span: Span,
    pub message: String,
    /// A stated limit was passed, so the file is refused. Otherwise it is half-typed, and read as far as can be.
    pub past_limit: bool,
}

#[derive(Debug)]
pub struct SourceFile {
    pub text: String,
    pub language: Language,
    /// Dotted, and empty for the root package.
    pub package: Name,
    pub annotations: Vec<Annotation>,
    pub imports: Vec<Import>,
    pub(super) body: OnceLock<Body>,
}

/// What the skim finds after the imports.
#[derive(Debug)]
pub(super) struct Body {
    pub outlines: Vec<Outline>,
    pub flaw: Option<Flaw>,
    pub mentions: WordFilter,
}

impl SourceFile {
    pub fn outlines(&self) -> &[Outline] {
        &self.body().outlines
    }

    pub fn flaw(&self) -> Option<&Flaw> {
        self.body().flaw.as_ref()
    }

    /// The header of a top-level declaration of this file, with its members' headers.
    pub fn declaration<'a>(&'a self, outline: &'a Outline) -> &'a Declaration {
        outline.parsed.get_or_init(|| {
            let lexed = lex(&self.text, outline.span, self.language);
            let mut reader = Reader::new(&self.text, &lexed.tokens);
            let read = match self.language {
                Language::Kotlin => kotlin::declaration(&mut reader),
                Language::Java => java::type_declaration(&mut reader),
            };
            let is_whole = read.is_some() && reader.is_done() && lexed.flaw.is_none();
            let mut declaration =
                read.unwrap_or_else(|| Declaration::new(outline.kind, outline.name, outline.name_span));
            declaration.span = outline.span;
            if !is_whole {
                declaration.modifiers |= Modifiers::BROKEN;
            }
            Box::new(declaration)
        })
    }

    /// The tree of a piece of this file's code.
    pub fn parse<'a>(&'a self, code: &'a Code) -> &'a Expr {
        code.parsed.get_or_init(|| {
            let lexed = lex(&self.text, code.span, self.language);
            let mut reader = Reader::new(&self.text, &lexed.tokens);
            Box::new(match self.language {
                Language::Kotlin => kotlin::code(&mut reader, code),
                Language::Java => java::code(&reader, code),
            })
        })
    }

    /// False only if no identifier after the imports is `word`. Takes a few nanoseconds.
    pub fn may_mention(&self, word: WordHash) -> bool {
        self.body().mentions.may_contain(word)
    }

    /// The identifiers and keywords in a span, outside comments and string text, without backticks.
    pub fn words(&self, span: Span) -> impl Iterator<Item = &str> {
        lex(&self.text, span, self.language).tokens.into_iter().filter_map(|token| token.word(&self.text))
    }

    /// The tokens in a span, each with its text. Comments are not among them.
    pub fn tokens(&self, span: Span) -> impl Iterator<Item = (Span, &str)> {
        lex(&self.text, span, self.language).tokens.into_iter().map(|token| (token.span, self.slice(token.span)))
    }

    /// Whether `!!` follows an expression.
    pub fn is_asserted(&self, expression: Span) -> bool {
        fn after_bang(mut text: &str) -> Option<&str> {
            while let Some(comment) = text.trim_start_matches(' ').strip_prefix("/*") {
                text = comment.split_once("*/")?.1;
            }
            text.trim_start_matches(' ').strip_prefix('!')
        }
        self.text.get(expression.end as usize..).and_then(after_bang).and_then(after_bang).is_some()
    }

    /// Every token of the file. A string is one, with its templates.
    pub fn whole_tokens(&self) -> Vec<Span> {
        let tokens = lex(&self.text, Span::new(0, self.text.len()), self.language).tokens;
        let after = |at: usize| if tokens[at].kind == TokenKind::Quote { tokens[at].after as usize } else { at + 1 };
        let starts = std::iter::successors(Some(0), |&at| (at < tokens.len()).then(|| after(at)));
        let starts = starts.take_while(|&at| at < tokens.len());
        starts.map(|at| Span { start: tokens[at].span.start, end: tokens[after(at) - 1].span.end }).collect()
    }

    /// A hash of the tokens in a span, which comments, indentation and blank lines do not change.
    pub fn token_hash(&self, span: Span) -> u64 {
        let mut hasher = FxHasher::default();
        for token in lex(&self.text, span, self.language).tokens {
            // A line break can end a Kotlin statement, so it counts. Which bytes spell it does not.
            hasher.write_u8(u8::from(token.starts_line && token.kind != TokenKind::Close));
            self.slice(token.span)
                .split("\r\n")
                .flat_map(|part| part.split('\n'))
                .for_each(|line| hasher.write(line.as_bytes()));
        }
        hasher.finish()
    }

    /// The spans between tokens that hold more than blanks, without the blanks around them.
    pub fn comments(&self) -> Vec<Span> {
        let start = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let tokens = lex(&self.text, Span::new(start, self.text.len()), self.language).tokens;
        let ends = [start].into_iter().chain(tokens.iter().map(|token| token.span.end as usize));
        let gaps = ends.zip(tokens.iter().map(|token| token.span.start as usize).chain([self.text.len()]));
        let comments = gaps.filter_map(|(start, end)| {
            let gap = self.text.get(start..end)?;
            gap.trim_start()
                .starts_with('/')
                .then(|| Span::new(end - gap.trim_start().len(), start + gap.trim_end().len()))
        });
        comments.collect()
    }

    pub fn slice(&self, span: Span) -> &str {
        span.of(&self.text)
    }
}
