//! One source file: skimmed at once, parsed on demand.

use std::sync::OnceLock;

use super::{Annotation, Code, Declaration, DeclarationKind, Expr};
use crate::Name;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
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
    parsed: OnceLock<Declaration>,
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
    pub outlines: Vec<Outline>,
    pub flaw: Option<Flaw>,
}

impl SourceFile {
    pub fn skim(_text: String, _language: Language) -> Self {
        todo!()
    }

    /// The header of a top-level declaration of this file, with its members' headers.
    pub fn declaration<'a>(&'a self, _outline: &'a Outline) -> &'a Declaration {
        todo!()
    }

    /// The tree of a piece of this file's code.
    pub fn parse<'a>(&'a self, _code: &'a Code) -> &'a Expr {
        todo!()
    }

    /// False only if no identifier after the imports is `word`. Takes a few nanoseconds.
    pub fn may_mention(&self, _word: WordHash) -> bool {
        todo!()
    }

    /// The identifiers and keywords in a span, outside comments and string text, without backticks.
    pub fn words(&self, _span: Span) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// A hash of the tokens in a span, which comments, indentation and blank lines do not change.
    pub fn token_hash(&self, _span: Span) -> u64 {
        todo!()
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

/// An identifier, prepared for [`SourceFile::may_mention`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WordHash(u64);

impl WordHash {
    pub fn of(_word: &str) -> Self {
        todo!()
    }
}
