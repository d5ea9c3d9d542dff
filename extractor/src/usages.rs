//! Who uses a declaration. Names decide, so a user may only seem to be one, but none is left out.

use std::sync::{Arc, RwLock};

use kotlin::index::File;
use kotlin::semantics::{Symbol, join};
use kotlin::syntax::{DeclarationKind, Language, Modifiers, Span, WordHash};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sources::Sources;
use crate::{FileId, Name, Place, name};

/// The files that may contain each identifier that was searched for, kept up to date so that an edit searches no others.
#[derive(Default)]
pub(crate) struct WordIndex(RwLock<FxHashMap<WordHash, Arc<Vec<FileId>>>>);

impl WordIndex {
    fn files(&self, sources: &Sources, word: WordHash) -> Arc<Vec<FileId>> {
        if let Some(known) = self.0.read().expect("no writer panics").get(&word) {
            return known.clone();
        }
        let files = sources.production_files().filter(|file| file.source.may_mention(word));
        let files = Arc::new(files.map(|file| file.id).collect::<Vec<_>>());
        self.0.write().expect("no writer panics").insert(word, files.clone());
        files
    }

    /// Takes in the old and the new version of a file.
    pub fn update(&mut self, old: Option<&File>, new: Option<&File>) {
        const MAX_WORDS: usize = 4096;
        let words = self.0.get_mut().expect("no writer panics");
        if words.len() > MAX_WORDS {
            return words.clear();
        }
        for (&word, files) in words {
            let has_word = |file: &&File| file.source_set.is_some() && file.source.may_mention(word);
            match (old.filter(has_word), new.filter(has_word)) {
                (Some(old), None) => Arc::make_mut(files).retain(|&file| file != old.id),
                (None, Some(new)) => Arc::make_mut(files).push(new.id),
                _ => {}
            }
        }
    }
}

/// The identifiers that a search asked for. Its result holds until a file with one of them changes.
#[derive(Clone, Default)]
pub(crate) struct SearchedWords(FxHashSet<WordHash>);

impl SearchedWords {
    pub fn may_be_in(&self, file: &File) -> bool {
        self.0.iter().any(|&word| file.source.may_mention(word))
    }
}

/// The innermost declaration around a mention.
pub(crate) struct Usage<'a> {
    pub user: Symbol<'a>,
    /// Otherwise the mention is in its header: a type, a supertype or an annotation.
    pub is_in_code: bool,
}

pub(crate) struct Usages<'a> {
    pub sources: &'a Sources,
    index: &'a WordIndex,
    pub searched: SearchedWords,
}

impl<'a> Usages<'a> {
    pub fn new(sources: &'a Sources, index: &'a WordIndex) -> Self {
        Self { sources, index, searched: SearchedWords::default() }
    }

    /// The production files that may contain one of some identifiers, in the order of their paths.
    pub fn files_with(&mut self, words: &[&str]) -> Vec<&'a File> {
        let mut files = Vec::new();
        for word in words.iter().map(|word| WordHash::of(word)) {
            self.searched.0.insert(word);
            files.extend(self.index.files(self.sources, word).iter().map(|&id| self.sources.file(id)));
        }
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| file.id);
        files
    }

    /// Makes the search depend on the file that declares a symbol.
    pub fn watch(&mut self, symbol: &Symbol) {
        self.searched.0.insert(WordHash::of(symbol.name().as_str()));
    }

    /// In any compilation, by path and then by position.
    pub fn of(&mut self, symbol: &Symbol<'a>) -> Vec<Usage<'a>> {
        self.in_files(symbol, |_| true)
    }

    pub fn in_files(&mut self, symbol: &Symbol<'a>, is_wanted: impl Fn(&File) -> bool) -> Vec<Usage<'a>> {
        let named = if symbol.name() == name!("invoke") { symbol.outermost() } else { symbol };
        let accessors = java_accessors(named);
        let words: Vec<_> = accessors.iter().map(String::as_str).chain([named.name().as_str()]).collect();
        let files = if named.has(Modifiers::PRIVATE) {
            self.watch(named);
            vec![named.file()]
        } else {
            self.files_with(&words)
        };
        let usages = files.into_iter().filter(|file| is_wanted(file)).flat_map(|file| match file.source.language {
            Language::Kotlin => mentions_in(file, &spellings(file, named)),
            Language::Java if named.is_class() => mentions_in(file, &spellings(file, named)),
            Language::Java => mentions_in(file, &words),
        });
        usages.collect()
    }
}

/// The names under which Java sees a property.
fn java_accessors(symbol: &Symbol) -> Vec<String> {
    let mut letters = symbol.name().as_str().chars();
    let initial = letters.next().filter(|_| symbol.kind() == DeclarationKind::Property);
    let accessor = |initial: char, verb: &str| format!("{verb}{}{}", initial.to_uppercase(), letters.as_str());
    initial.into_iter().flat_map(|initial| ["get", "set"].map(|verb| accessor(initial, verb))).collect()
}

/// The identifiers by which a file can name a declaration.
fn spellings(file: &File, symbol: &Symbol) -> Vec<&'static str> {
    let (name, package) = (symbol.name(), symbol.file().source.package);
    let is_member = symbol.parent().is_some();
    let imports = file.source.imports.iter().filter(|import| import.name == Some(name));
    let imports = imports.filter(|import| is_member || import.parent == package);
    let mut words: Vec<_> = imports.map(|import| import.alias.unwrap_or(name)).collect();
    // Functions of one name overload each other, but an imported class hides any other.
    let is_hidden = symbol.is_classifier() && !file.imported(name).is_empty();
    let is_in_scope = !is_hidden && (file.source.package == package || file.star_imports().contains(&package));
    let is_spelled_out = || package.as_str().split('.').all(|part| file.source.may_mention(WordHash::of(part)));
    if is_member || is_in_scope || is_spelled_out() {
        words.push(name);
    }
    words.into_iter().map(Name::as_str).collect()
}

/// The declarations of a file that mention one of some identifiers, other than as their own name.
pub(crate) fn mentions_in<'a>(file: &'a File, words: &[&str]) -> Vec<Usage<'a>> {
    let mut usages = Vec::new();
    for (index, outline) in file.source.outlines().iter().enumerate() {
        let offsets = offsets_of(words, file, outline.span);
        if !offsets.is_empty() {
            add_usages(&Symbol::top_level(file, index), &offsets, &mut usages);
        }
    }
    usages
}

fn offsets_of(words: &[&str], file: &File, span: Span) -> Vec<u32> {
    // Most declarations need not be lexed.
    if !words.iter().any(|word| file.source.slice(span).contains(word)) {
        return Vec::new();
    }
    let mut offsets: Vec<_> = file.words(span).filter(|(_, word)| words.contains(word)).map(|(at, _)| at).collect();
    offsets.sort_unstable();
    offsets
}

/// `offsets` are sorted, and lie in the declaration.
fn add_usages<'a>(symbol: &Symbol<'a>, offsets: &[u32], usages: &mut Vec<Usage<'a>>) {
    let within = |span: Span| {
        &offsets[offsets.partition_point(|&at| at < span.start)..offsets.partition_point(|&at| at < span.end)]
    };
    let declaration = symbol.declaration();
    let is_in_code = declaration.codes().any(|code| !within(code.span).is_empty());
    let others = declaration.members.iter().map(|member| member.span).chain([declaration.name_span]);
    let elsewhere: FxHashSet<_> = others.flat_map(within).collect();
    if is_in_code || elsewhere.len() < offsets.len() {
        usages.push(Usage { user: symbol.clone(), is_in_code });
    }
    for member in declaration.members.iter().filter(|member| !within(member.span).is_empty()) {
        add_usages(&symbol.member(member), within(member.span), usages);
    }
}

/// The innermost declaration around a place.
pub(crate) fn declaration_at(sources: &Sources, place: Place) -> Option<Symbol<'_>> {
    let (file, contains) =
        (sources.file(place.file), |span: Span| span.start <= place.span.start && place.span.end <= span.end);
    let outermost = Symbol::top_level(file, file.source.outlines().iter().position(|outline| contains(outline.span))?);
    std::iter::successors(Some(outermost), |outer| outer.members().find(|it| contains(it.declaration().span))).last()
}

/// A top-level declaration or one of its members.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FullName {
    pub package: Name,
    pub top_level: Name,
    pub name: Name,
}

/// Many declarations, prepared for the opposite question: which of them one file uses.
#[derive(Default)]
pub(crate) struct NameSet {
    /// By the package and the top-level name.
    names: FxHashMap<(Name, Name), Vec<Name>>,
    /// By the package, or by the qualified name for what is imported out of an object.
    by_parent: FxHashMap<Name, Vec<(WordHash, Name)>>,
    /// The members, which a file can use on a value whose class it never names.
    members: Vec<(WordHash, Name)>,
}

impl NameSet {
    pub fn new(all: impl IntoIterator<Item = FullName>) -> Self {
        let mut set = Self::default();
        for FullName { package, top_level, name } in all {
            set.names.entry((package, top_level)).or_default().push(name);
            set.by_parent.entry(package).or_default().push((WordHash::of(top_level.as_str()), name));
            if name != top_level {
                set.members.push((WordHash::of(name.as_str()), name));
                let object = join(package, top_level);
                for parent in [object, join(object, name!("Companion"))] {
                    set.names.entry((parent, name)).or_default().push(name);
                    set.by_parent.entry(parent).or_default().push((WordHash::of(name.as_str()), name));
                }
            }
        }
        set.members.sort_unstable_by_key(|(_, name)| *name);
        set.members.dedup_by_key(|(_, name)| *name);
        set
    }

    pub fn len(&self) -> usize {
        self.names.values().map(Vec::len).sum()
    }

    /// The names that a file can use, as it spells them.
    pub fn used_by(&self, file: &File) -> Vec<Name> {
        let mut used = Vec::new();
        let mut open_parents = vec![file.source.package];
        for import in &file.source.imports {
            match import.name {
                Some(name) => {
                    let names = self.names.get(&(import.parent, name)).into_iter().flatten();
                    used.extend(names.map(|&found| import.alias.filter(|_| found == name).unwrap_or(found)));
                }
                None => open_parents.push(import.parent),
            }
        }
        let unimported = open_parents.iter().filter_map(|parent| self.by_parent.get(parent)).flatten();
        used.extend(unimported.filter(|(word, _)| file.source.may_mention(*word)).map(|(_, name)| *name));
        used.retain(|name| file.source.may_mention(WordHash::of(name.as_str())));
        let members = self.members.iter().filter(|(word, _)| file.source.may_mention(*word));
        let mut members = members.map(|(_, name)| *name).peekable();
        let is_word = |word| file.source.may_mention(WordHash::of(word));
        let asks = || {
            is_word("inject") || (is_word("get") && ["get<", "get()"].iter().any(|it| file.source.text.contains(it)))
        };
        if members.peek().is_some() && asks() {
            used.extend(members);
        }
        used
    }
}
