//! Which files and which code can concern Koin, told from words alone. The rest is never parsed.

use kotlin::index::File;
use kotlin::semantics::{Symbol, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers, Span};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::api;
use super::wrappers::has_wrapper_shape;
use crate::sources::Traits;
use crate::usages::{FullName, NameSet};
use crate::{Name, name};

#[derive(PartialEq)]
pub(crate) struct Relevance {
    /// What the file imports from Koin, and the carriers that it uses.
    names: FxHashSet<&'static str>,
    /// Koin's functions come through a star import.
    has_star: bool,
    /// The file imports annotations that can make a definition.
    pub has_annotations: bool,
    /// Its declarations through which a file can use Koin without naming it: wrappers, and holders of a container.
    pub carriers: Vec<FullName>,
}

fn spells_koin(text: &str) -> bool {
    text.contains("oin") && (text.contains("koin") || text.contains("Koin"))
}

fn uses_jsr330(file: &File) -> bool {
    let is_jsr330 = |parent: Name| parent == name!("javax.inject") || parent == name!("jakarta.inject");
    file.source.imports.iter().any(|import| is_jsr330(import.parent))
        || ["@javax.inject.", "@jakarta.inject."].iter().any(|beginning| file.spells_out(beginning))
}

impl Relevance {
    pub fn of(file: &File, carriers: &NameSet, traits: Traits) -> Option<Self> {
        static FINDER: std::sync::LazyLock<memmem::Finder> = std::sync::LazyLock::new(|| memmem::Finder::new("oin"));
        let bytes = file.source.text.as_bytes();
        let names_koin = FINDER.find_iter(bytes).any(|at| at > 0 && bytes[at - 1].eq_ignore_ascii_case(&b'k'));
        let used = carriers.used_by(file);
        let has_annotations = traits.uses_annotations && uses_jsr330(file);
        if !names_koin && used.is_empty() && !has_annotations {
            return None;
        }
        let names = used.into_iter().map(Name::as_str).collect();
        let mut relevance = Self { names, has_star: false, has_annotations, carriers: Vec::new() };
        for import in file.source.imports.iter().filter(|import| api::is_api_package(import.parent)) {
            let is_annotation = import.parent.as_str().ends_with(".annotation");
            relevance.has_annotations |= is_annotation;
            relevance.has_star |= import.name.is_none() && !is_annotation;
            relevance.names.extend(import.alias.or(import.name).filter(|_| !is_annotation).map(Name::as_str));
        }
        relevance.has_annotations |= file.spells_out("@org.koin.");
        relevance.carriers = relevance.carriers_in(file);
        Some(relevance)
    }

    fn is_koin_name(&self, word: &str) -> bool {
        self.names.contains(word) || spells_koin(word) || (self.has_star && api::is_function_name(word))
    }

    /// Whether a span names Koin or a carrier. Koin's members, such as `get`, can be anyone's.
    pub fn names_koin(&self, file: &File, span: Span) -> bool {
        file.source.words(span).any(|word| self.is_koin_name(word))
    }

    /// The words in a span that may concern Koin, with their offsets.
    pub fn triggers<'a>(&self, file: &'a File, span: Span) -> Vec<(u32, &'a str)> {
        let mut has_parameters = false;
        let triggers = file.words(span).filter(|(_, word)| {
            let is_koin_name = self.is_koin_name(word);
            has_parameters |= is_koin_name && api::makes_parameters(word);
            is_koin_name || api::is_container_member(word) || (has_parameters && api::adds_parameter(word))
        });
        triggers.collect()
    }

    fn carriers_in(&self, file: &File) -> Vec<FullName> {
        let mut found = Vec::new();
        for (index, outline) in file.source.outlines().iter().enumerate() {
            let text = file.source.slice(outline.span);
            if !spells_koin(text) && !self.has_star && !self.names.iter().any(|name| text.contains(name)) {
                continue;
            }
            for symbol in Symbol::top_level(file, index).descendants().iter().filter(|symbol| self.carries(symbol)) {
                // An object's `invoke` is called by the object's name.
                let name = if symbol.name() == name!("invoke") { outline.name } else { symbol.name() };
                found.push(FullName { package: file.source.package, top_level: outline.name, name });
            }
        }
        found
    }

    fn carries(&self, symbol: &Symbol) -> bool {
        let (file, declaration) = (symbol.file(), symbol.declaration());
        if !matches!(symbol.kind(), DeclarationKind::Function | DeclarationKind::Property) {
            return false;
        }
        let gives_container = match &declaration.declared_type {
            Some(written) => matches!(written_name(written), "Koin" | "Scope" | "KoinApplication"),
            None => {
                !symbol.has(Modifiers::PRIVATE)
                    && declaration.codes().filter(|code| !code.is_block).any(|code| {
                        let words = file.source.words(code.span).take(LEADING_WORDS);
                        words
                            .into_iter()
                            .any(|word| word.ends_with("oin") && spells_koin(word) || api::gives_container(word))
                    })
            }
        };
        gives_container || (has_wrapper_shape(symbol) && self.names_koin(file, declaration.span))
    }
}

/// An expression that gives a container says so in its first few words.
const LEADING_WORDS: usize = 6;

/// Gives a file's [`Relevance`], which the index keeps without knowing its type.
pub(crate) trait Relevant {
    /// `None` if nothing in the file can concern Koin.
    fn relevance(&self) -> Option<&Relevance>;
}

impl Relevant for File {
    fn relevance(&self) -> Option<&Relevance> {
        self.domain_data.as_ref()?.downcast_ref()
    }
}
