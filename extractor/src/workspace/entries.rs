//! Finds each start of Koin, and follows its callers outwards in every compilation.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::intake::Intake;
use super::links::{Link, Version};
use super::mentions::Mentions;
use super::standing::{Judge, Standing, is_named_for_tests, keep_applications};
use crate::build::CompilationId;
use crate::koin::Extractor;
use crate::koin::Relevant;
use crate::koin::{self, Drafts, IfRunning, Start};
use crate::sources::Sources;
use crate::syntax::{DeclarationKind, Modifiers, WordHash};
use crate::{Name, Place, name};
use kotlin::index::{File, Read, View};
use kotlin::semantics::{DeclarationKey, Symbol, Type, codes_of};

/// How many functions may lie between an entry point and a start.
const MAX_CALLERS: usize = 8;
/// How many ways to start Koin one compilation may have. Its applications are compared in pairs.
pub const MAX_STARTS: usize = 500;
/// Every file that can start Koin holds one of these.
const STARTING_WORDS: &[&str] = &[
    "startKoin",
    "koinApplication",
    "KoinApplication",
    "KoinMultiplatformApplication",
    "onKoinStartup",
    "Koin",
    "KoinIsolated",
    "koin",
];

/// A start as one outermost caller reaches it in one compilation.
#[derive(Clone)]
pub(super) struct Entry {
    pub compilation: CompilationId,
    pub version: Arc<Version>,
    pub start: Start,
    /// Qualified names, from the outermost caller inwards.
    pub callers: Vec<Name>,
    /// The outermost caller's class, or the function itself.
    pub holder: Name,
    pub standing: Standing,
    /// The innermost caller that takes nothing. What it starts is the same whoever calls it.
    pub core: Name,
    /// Nothing in sight runs it. It is an application only because something out of sight could.
    pub is_presumed: bool,
    /// The outermost caller needs a module that nothing in sight gives it.
    pub needs_modules: bool,
    /// It seems to be there for tests or previews.
    pub serves_tests: bool,
}

impl Entry {
    /// Whether another start of the same container may be the one that runs.
    pub fn may_give_way_to(&self, other: &Self) -> bool {
        let is_picked_unseen = self.is_presumed && other.is_presumed;
        self.start.id != other.start.id
            && (self.start.if_running == IfRunning::Reuses
                || is_picked_unseen
                || self.callers.first() == other.callers.first())
    }
}

#[derive(Default)]
pub(super) struct Discovery {
    pub entries: Vec<Entry>,
    /// The starter at which a compilation passed [`MAX_STARTS`]. There are no entries then.
    pub excess: Option<Place>,
    /// Each chain of callers that has been tried.
    links: FxHashMap<String, Link>,
    /// The names whose users were searched for.
    words: FxHashSet<WordHash>,
    reads: FxHashSet<Read>,
}

impl Discovery {
    /// Forgets what the changes make stale. Tells whether the applications may differ.
    pub fn is_touched(&mut self, sources: &Sources, intake: &Intake) -> bool {
        let before = self.links.len();
        self.links.retain(|_, link| {
            !intake.is_total && !link.has_read(intake) && !intake.edits.iter().any(|edit| link.points_into(edit.file))
        });
        intake.is_total
            || self.links.len() < before
            || intake.reads.iter().any(|read| self.reads.contains(read))
            || intake.edits.iter().any(|edit| edit.may_mention(sources.get(edit.file), self.words.iter().copied()))
    }

    pub fn run(&mut self, sources: &Sources, views: &[View], mentions: &mut Mentions) {
        let cached = std::mem::take(self).links;
        let mut search = Search {
            sources,
            views,
            mentions,
            cached,
            found: self,
            callers: FxHashMap::default(),
            judge: Judge::new(sources),
            starts: vec![0; views.len()],
        };
        let mut entries = Vec::new();
        for starter in search.starters() {
            for compilation in (0..views.len() as u32).map(CompilationId) {
                entries.extend(search.explore(&mut vec![starter.clone()], compilation).unwrap_or_default());
            }
        }
        if self.excess.is_none() {
            self.entries = keep_applications(entries, &sources.layout);
        }
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.links.values()
    }

    /// The versions that the applications run, each once.
    pub fn published(&self) -> Vec<Arc<Version>> {
        let mut units = FxHashSet::default();
        self.entries
            .iter()
            .filter(|entry| units.insert(entry.version.unit))
            .map(|entry| entry.version.clone())
            .collect()
    }
}

struct Search<'a, 'b> {
    sources: &'a Sources,
    views: &'a [View],
    mentions: &'b mut Mentions,
    cached: FxHashMap<String, Link>,
    found: &'b mut Discovery,
    callers: FxHashMap<DeclarationKey, Vec<Symbol<'a>>>,
    judge: Judge<'a>,
    /// By compilation: the starts that have been reached, once for each chain of callers and each subclass.
    starts: Vec<usize>,
}

/// The declarations of a file whose own code holds one of some words.
fn holders<'a>(file: &'a File, words: &[&str]) -> Vec<Symbol<'a>> {
    let has_word = |span| words.iter().any(|word| file.mentions(span, word));
    let outlines = file.source.outlines.iter().enumerate().filter(|(_, outline)| has_word(outline.span));
    let symbols = outlines.flat_map(|(index, _)| Symbol::top_level(file, index).descendants());
    let is_startup_hook = |symbol: &Symbol| symbol.name() == name!("onKoinStartup") && words.contains(&"onKoinStartup");
    symbols
        .filter(|symbol| is_startup_hook(symbol) || codes_of(symbol.declaration()).any(|code| has_word(code.span)))
        .collect()
}

fn needs_modules(function: &Symbol) -> bool {
    let parameters = function.declaration().parameters.iter();
    let required = parameters.filter(|parameter| parameter.default.is_none() && !parameter.vararg);
    let mut texts = required.map(|parameter| function.file().source.slice(parameter.span));
    texts.any(|text| text.contains("Module") || text.contains("Koin"))
}

fn takes_nothing(function: &Symbol) -> bool {
    function.declaration().parameters.is_empty()
        && function.declaration().receiver.is_none()
        && function.parent().is_none_or(|class| class.kind() == DeclarationKind::Object)
}

impl<'a> Search<'a, '_> {
    fn users(&mut self, word: &str) -> Vec<&'a File> {
        self.found.words.insert(WordHash::of(word));
        self.mentions.files(self.sources, word)
    }

    fn starters(&mut self) -> Vec<Symbol<'a>> {
        let mut files: Vec<_> = STARTING_WORDS.iter().flat_map(|word| self.users(word)).collect();
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| file.id);
        files
            .into_iter()
            .filter(|file| file.relevance().is_some())
            .flat_map(|file| holders(file, &koin::start_words(file)))
            .collect()
    }

    /// The declarations that may call a function, by its name.
    fn callers_of(&mut self, function: &Symbol<'a>) -> Vec<Symbol<'a>> {
        if let Some(known) = self.callers.get(&function.key()) {
            return known.clone();
        }
        let top_level = function.outermost().name();
        let name = if function.name() == name!("invoke") { top_level } else { function.name() };
        let mut callers = Vec::new();
        for file in self.users(name.as_str()) {
            let imports = || file.source.imports.iter().filter(|import| import.name == Some(name));
            let is_near = file.id == function.file().id
                || name.as_str().contains("oin")
                || file.source.may_mention(WordHash::of(top_level.as_str()))
                || file.source.imports.iter().any(|import| [Some(name), Some(top_level)].contains(&import.name));
            let spellings: Vec<_> =
                imports().filter_map(|import| import.alias).chain([name]).map(Name::as_str).collect();
            if is_near && (file.id == function.file().id || !function.has(Modifiers::PRIVATE)) {
                callers.extend(holders(file, &spellings));
            }
        }
        self.callers.insert(function.key(), callers.clone());
        callers
    }

    /// The entry points that lead through a chain, which begins at the start. `None` if it leads to no start here.
    fn explore(&mut self, chain: &mut Vec<Symbol<'a>>, compilation: CompilationId) -> Option<Vec<Entry>> {
        let outermost = chain.last().filter(|_| self.found.excess.is_none())?.clone();
        outermost.file().source_set.filter(|&set| self.views[compilation.0 as usize].sees(set))?;
        if std::iter::successors(Some(&outermost), |inner| inner.parent()).any(Symbol::never_ships) {
            return Some(Vec::new());
        }
        let version = self.link(chain, None, compilation);
        self.count_starts(&version, &chain[0], compilation)?;
        let is_global = version
            .output
            .starts
            .iter()
            .map(|start| start.container == name!("global"))
            .reduce(|one, other| one || other)?;
        // An isolated container is the same whoever asks for it, unless they pass something in.
        let has_callers = outermost.kind() == DeclarationKind::Function
            && (is_global || !outermost.declaration().parameters.is_empty());
        let (mut outer, mut is_called) = (Vec::new(), false);
        for caller in if has_callers && chain.len() < MAX_CALLERS { self.callers_of(&outermost) } else { Vec::new() } {
            if !chain.iter().any(|link| link.key() == caller.key()) {
                chain.push(caller);
                let found = self.explore(chain, compilation);
                chain.pop();
                is_called |= found.is_some();
                outer.extend(found.unwrap_or_default());
            }
        }
        if outermost.is_previewed() || outer.iter().any(|entry| entry.standing >= Standing::Entry) {
            return Some(outer);
        }
        let mut own = self.entries_at(chain, compilation);
        own.retain(|entry| !is_called || entry.standing >= Standing::Entry);
        // Only Kotlin can call a composable.
        let is_previewed_only = is_called && outer.is_empty() && outermost.is_composable();
        if is_previewed_only
            || (!is_global
                && self.judge.needs_caller(&outermost, compilation)
                && self.callers_of(&outermost).is_empty())
        {
            own.iter_mut().for_each(|entry| entry.serves_tests = true);
        }
        Some(if own.is_empty() { outer } else { own })
    }

    /// `None` once there are too many.
    fn count_starts(&mut self, version: &Version, starter: &Symbol, compilation: CompilationId) -> Option<()> {
        let count = &mut self.starts[compilation.0 as usize];
        *count += version.output.starts.len();
        if *count > MAX_STARTS {
            self.found.excess.get_or_insert(starter.place());
        }
        self.found.excess.is_none().then_some(())
    }

    fn entries_at(&mut self, chain: &[Symbol<'a>], compilation: CompilationId) -> Vec<Entry> {
        let outermost = &chain[chain.len() - 1];
        let subclasses =
            outermost.parent().filter(|class| class.is_open()).map(|class| self.subclasses(class, compilation));
        let is_abstract = outermost.parent().is_some_and(|class| class.has(Modifiers::ABSTRACT));
        let mut objects: Vec<_> =
            subclasses.into_iter().flatten().filter(|class| !class.has(Modifiers::ABSTRACT)).map(Some).collect();
        if objects.is_empty() || !is_abstract {
            objects.push(outermost.parent().filter(|class| class.is_open() && !is_abstract).cloned());
        }
        let mut entries = Vec::new();
        for this in objects {
            let holder = this.as_ref().unwrap_or(outermost.outermost());
            let is_wanted = |is_global| self.judge.standing(outermost, holder, is_global, compilation).is_some();
            if !is_wanted(true) && !is_wanted(false) {
                continue;
            }
            let version = self.link(chain, this.as_ref(), compilation);
            if this.is_some() && self.count_starts(&version, &chain[0], compilation).is_none() {
                break;
            }
            for start in &version.output.starts {
                let Some(standing) =
                    self.judge.standing(outermost, holder, start.container == name!("global"), compilation)
                else {
                    continue;
                };
                let is_main = outermost.name() == name!("main");
                let core =
                    chain.iter().find(|link| takes_nothing(link)).filter(|_| !is_main).unwrap_or(holder).qualified();
                let is_exported = self.judge.is_exported(holder, compilation);
                let is_presumed = !is_main && (is_exported || standing == Standing::Fallback);
                entries.push(Entry {
                    core,
                    is_presumed,
                    compilation,
                    version: version.clone(),
                    start: start.clone(),
                    callers: chain.iter().rev().map(Symbol::qualified).collect(),
                    holder: holder.qualified(),
                    standing,
                    needs_modules: needs_modules(outermost),
                    serves_tests: (is_presumed || start.container != name!("global"))
                        && is_named_for_tests(outermost, holder),
                });
            }
        }
        entries
    }

    fn subclasses(&mut self, class: &Symbol<'a>, compilation: CompilationId) -> Vec<Symbol<'a>> {
        let view = &self.views[compilation.0 as usize];
        let mut cx = Extractor::new(self.sources, view, Drafts::new(self.sources, name!(""), String::new(), false));
        let mut found = vec![class.clone()];
        let mut next = 0;
        while let Some(base) = found.get(next).cloned() {
            next += 1;
            for file in if base.is_open() { self.users(base.name().as_str()) } else { Vec::new() } {
                let outlines =
                    (0..file.source.outlines.len()).filter(|_| file.source_set.is_some_and(|set| view.sees(set)));
                for candidate in outlines.map(|index| Symbol::top_level(file, index)).filter(Symbol::is_class) {
                    let extends = cx
                        .resolver
                        .direct_supertypes(&candidate)
                        .iter()
                        .filter_map(Type::symbol)
                        .any(|parent| parent.key() == base.key());
                    if extends && !found.iter().any(|known| known.key() == candidate.key()) {
                        found.push(candidate);
                    }
                }
            }
        }
        self.found.reads.extend(cx.resolver.trace.reads);
        found.split_off(1)
    }

    fn link(&mut self, chain: &[Symbol<'a>], this: Option<&Symbol<'a>>, compilation: CompilationId) -> Arc<Version> {
        let outermost = &chain[chain.len() - 1];
        // The callers of a constructor are not searched for, so any of them may pass something.
        let is_constructor = outermost.kind() == DeclarationKind::Constructor;
        let version = self.link_given(is_constructor, chain, this, compilation);
        // With its defaults, a function may not get as far as its start.
        let has_defaults = outermost.declaration().parameters.iter().any(|parameter| parameter.default.is_some());
        match version.output.starts.is_empty() && has_defaults {
            true => self.link_given(true, chain, this, compilation),
            false => version,
        }
    }

    fn link_given(
        &mut self,
        is_given_all: bool,
        chain: &[Symbol<'a>],
        this: Option<&Symbol<'a>>,
        compilation: CompilationId,
    ) -> Arc<Version> {
        let ids: Vec<_> = this.into_iter().chain(chain.iter().rev()).map(|symbol| symbol.id(self.sources)).collect();
        let name = ids.join(">") + if is_given_all { "(…)" } else { "" };
        let link =
            self.found.links.entry(name.clone()).or_insert_with(|| self.cached.remove(&name).unwrap_or_default());
        let (outermost, view) = (&chain[chain.len() - 1], &self.views[compilation.0 as usize]);
        link.ensure(self.sources, view, &name, Some(chain[0].key()), |cx| {
            koin::walk_entry(cx, outermost, this, chain, is_given_all)
        })
    }
}
