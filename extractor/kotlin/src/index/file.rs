//! One file of the repository, with its imports.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::codebase::SourceSetId;
use crate::Name;
use crate::syntax::{SourceFile, Span, WordHash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

pub struct File {
    pub id: FileId,
    pub path: String,
    pub source: SourceFile,
    /// `None` outside production code. Such a file is not in the index.
    pub source_set: Option<SourceSetId>,
    /// What the domain has worked out about the file.
    pub domain_data: Option<Box<dyn std::any::Any + Send + Sync>>,
    imports: OnceLock<Imports>,
}

#[derive(Default)]
struct Imports {
    /// From the name in the file to the parent and the original name.
    explicit: FxHashMap<Name, SmallVec<[(Name, Name); 1]>>,
    stars: Vec<Name>,
}

impl File {
    pub fn new(id: FileId, path: String, source: SourceFile) -> Self {
        Self { id, path, source, source_set: None, domain_data: None, imports: OnceLock::new() }
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.id, span }
    }

    /// The parents and original names of what is imported as `name`.
    pub fn imported(&self, name: Name) -> &[(Name, Name)] {
        self.imports().explicit.get(&name).map_or(&[], |found| found)
    }

    /// The name that an alias stands for, or else the name itself.
    pub fn original(&self, name: Name) -> Name {
        self.imported(name).first().map_or(name, |(_, original)| *original)
    }

    /// Whether the code spells out a qualified name that begins like this, as it must where two names clash.
    pub fn spells_out(&self, beginning: &str) -> bool {
        let mut words = beginning.split(['@', '.']).filter(|word| !word.is_empty());
        words.all(|word| self.source.may_mention(WordHash::of(word))) && {
            let spans = self.source.outlines().iter().map(|outline| outline.span);
            spans.into_iter().any(|span| self.code_text(span).contains(beginning))
        }
    }

    /// The tokens of a span with nothing between them, and without the text of strings.
    pub fn code_text(&self, span: Span) -> String {
        self.source.tokens(span).map(|(_, token)| token).filter(|token| !token.starts_with('"')).collect()
    }

    /// The first token in a span that has this text.
    pub fn find_token(&self, span: Span, wanted: &str) -> Option<Span> {
        self.source.tokens(span).find(|(_, token)| *token == wanted).map(|(span, _)| span)
    }

    pub fn package_root(&self) -> Name {
        Name::new(self.source.package.as_str().split('.').next().unwrap_or_default())
    }

    pub fn star_imports(&self) -> &[Name] {
        &self.imports().stars
    }

    fn imports(&self) -> &Imports {
        self.imports.get_or_init(|| {
            let mut imports = Imports::default();
            for import in &self.source.imports {
                match import.name {
                    Some(name) => {
                        imports.explicit.entry(import.alias.unwrap_or(name)).or_default().push((import.parent, name));
                    }
                    None => imports.stars.push(import.parent),
                }
            }
            imports
        })
    }

    /// The identifiers in a span, each with its offset in the file.
    pub fn words(&self, span: Span) -> impl Iterator<Item = (u32, &str)> {
        let base = self.source.text.as_ptr() as usize;
        self.source.words(span).map(move |word| ((word.as_ptr() as usize - base) as u32, word))
    }

    pub fn mentions(&self, span: Span, word: &str) -> bool {
        self.source.slice(span).contains(word) && self.source.words(span).any(|found| found == word)
    }
}
