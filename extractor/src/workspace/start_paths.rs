//! Finds each start of Koin, and follows its callers outwards in every compilation.

use std::sync::Arc;

use kotlin::index::{File, Read, View};
use kotlin::semantics::{DeclarationKey, Symbol, Type, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers, WordHash};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Link, Version};
use crate::build::CompilationId;
use crate::koin::{self, Relevant};
use crate::usages::{SearchedWords, Usage, Usages, mentions_in};
use crate::{FileId, Name, Place, name, test_code};

/// How many functions may lie between an entry point and a start.
const MAX_CALLERS: usize = 8;
/// How many ways to start Koin one compilation may have. Its applications are compared in pairs.
pub const MAX_STARTS: usize = 500;

/// A chain of callers that ends in a start.
pub(super) struct StartPath<'a> {
    pub compilation: CompilationId,
    /// From the declaration with the start outwards.
    pub chain: Vec<Symbol<'a>>,
    /// The indexes of the paths that have one more caller.
    pub outer: Vec<usize>,
    /// What the outermost function does in each class that it can run in. Empty in a test or a preview.
    pub runs: Vec<Run<'a>>,
    /// It starts only isolated containers, and no code names its outermost function.
    pub is_unused: bool,
}

impl<'a> StartPath<'a> {
    /// The outermost caller.
    pub fn function(&self) -> &Symbol<'a> {
        &self.chain[self.chain.len() - 1]
    }
}

pub(super) struct Run<'a> {
    /// The top-level declaration around the outermost function, or the subclass that it runs in.
    pub holder: Symbol<'a>,
    pub version: Arc<Version>,
}

/// What a search read, so that an edit can tell whether to search again.
#[derive(Default)]
pub(super) struct Dependencies {
    /// Each chain of callers that has been tried.
    pub links: FxHashMap<String, Link>,
    pub searched: SearchedWords,
    pub reads: FxHashSet<Read>,
    /// The files whose code was traced.
    pub files: FxHashSet<FileId>,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    pub paths: Vec<StartPath<'a>>,
    /// The starter at which a compilation passed [`MAX_STARTS`]. There are no paths then.
    pub excess: Option<Place>,
    pub dependencies: Dependencies,
}

/// `cached` has the links of an earlier search that still hold.
pub(super) fn search<'a>(usages: &mut Usages<'a>, views: &'a [View], cached: FxHashMap<String, Link>) -> Found<'a> {
    let starts = vec![0; views.len()];
    let mut search = Search { usages, views, cached, found: Found::default(), callers: FxHashMap::default(), starts };
    for starter in search.starters() {
        for compilation in (0..views.len() as u32).map(CompilationId) {
            search.explore(&mut vec![starter.clone()], compilation);
        }
    }
    if search.found.excess.is_some() {
        search.found.paths.clear();
    }
    search.found
}

struct Search<'a, 'b> {
    usages: &'b mut Usages<'a>,
    views: &'a [View],
    cached: FxHashMap<String, Link>,
    found: Found<'a>,
    callers: FxHashMap<DeclarationKey, Vec<Symbol<'a>>>,
    /// By compilation: the starts that have been reached, once for each chain of callers and each subclass.
    starts: Vec<usize>,
}

fn starters_in(file: &File) -> Vec<Symbol<'_>> {
    let mentions = mentions_in(file, &koin::start_words(file)).into_iter().filter(|usage| usage.is_in_code);
    let mut starters: Vec<_> = mentions.map(|usage| usage.user).collect();
    // androidx.startup starts Koin with what this override returns.
    let hook = name!("onKoinStartup");
    if file.source.may_mention(WordHash::of(hook.as_str())) {
        let all = (0..file.source.outlines().len()).flat_map(|index| Symbol::top_level(file, index).descendants());
        starters.retain(|starter| starter.name() != hook);
        starters.extend(all.filter(|symbol| symbol.name() == hook));
    }
    starters
}

impl<'a> Search<'a, '_> {
    fn starters(&mut self) -> Vec<Symbol<'a>> {
        let files = self.usages.files_with(&Vec::from_iter(koin::starting_words()));
        files.into_iter().filter(|file| file.relevance().is_some()).flat_map(starters_in).collect()
    }

    /// The declarations that may call a function. Each is then run, so a common name such as `start` counts only in
    /// files that name the function's class, or a subclass, too.
    fn callers_of(&mut self, function: &Symbol<'a>) -> Vec<Symbol<'a>> {
        if let Some(known) = self.callers.get(&function.key()) {
            return known.clone();
        }
        let (name, class) = (function.name(), function.outermost().name());
        let classes = self.family_names(function.outermost());
        let is_near = |file: &File| {
            name.as_str().contains("oin")
                || classes.iter().any(|class| file.source.may_mention(WordHash::of(class.as_str())))
                || file.source.imports.iter().any(|import| [Some(name), Some(class)].contains(&import.name))
        };
        let usages = self.usages.in_files(function, is_near).into_iter();
        let callers = usages.filter(|usage| usage.is_in_code).map(|usage| usage.user).collect();
        self.callers.entry(function.key()).or_insert(callers).clone()
    }

    /// The names of a top-level declaration and of its subclasses, in any compilation.
    fn family_names(&mut self, top_level: &Symbol<'a>) -> Vec<Name> {
        let (mut names, mut pending) = (vec![top_level.name()], vec![top_level.clone()]);
        while let Some(base) = pending.pop() {
            let users = if base.is_class() && base.is_open() { self.usages.of(&base) } else { Vec::new() };
            for Usage { user, .. } in users {
                let extends =
                    user.declaration().supertypes.iter().any(|it| written_name(&it.name) == base.name().as_str());
                if extends && !names.contains(&user.name()) {
                    names.push(user.name());
                    pending.push(user);
                }
            }
        }
        names
    }

    /// Adds the paths that begin with a chain, and gives the index of its own. `None` if it leads to no start here.
    fn explore(&mut self, chain: &mut Vec<Symbol<'a>>, compilation: CompilationId) -> Option<usize> {
        let function = chain.last().filter(|_| self.found.excess.is_none())?.clone();
        function.file().source_set.filter(|&set| self.views[compilation.0 as usize].sees(set))?;
        let mut path =
            StartPath { compilation, chain: chain.clone(), outer: Vec::new(), runs: Vec::new(), is_unused: false };
        let mut around = std::iter::successors(Some(&function), |inner| inner.parent());
        if !around.any(|symbol| test_code::is_test_or_preview(symbol, self.usages)) {
            let version = self.link(chain, None, compilation);
            self.count_starts(&version, &chain[0], compilation)?;
            let starts = Some(&version.output.starts).filter(|starts| !starts.is_empty())?;
            let is_global = starts.iter().any(|start| start.container == name!("global"));
            let is_function = function.kind() == DeclarationKind::Function;
            // An isolated container is the same whoever asks for it, unless they pass something in.
            if is_function && (is_global || !function.declaration().parameters.is_empty()) {
                path.outer = self.explore_callers(chain, compilation);
            }
            path.runs = self.runs(chain, compilation);
            path.is_unused = !is_global && is_function && self.callers_of(&function).is_empty();
        }
        self.found.paths.push(path);
        Some(self.found.paths.len() - 1)
    }

    fn explore_callers(&mut self, chain: &mut Vec<Symbol<'a>>, compilation: CompilationId) -> Vec<usize> {
        let mut outer = Vec::new();
        for caller in if chain.len() < MAX_CALLERS { self.callers_of(&chain[chain.len() - 1]) } else { Vec::new() } {
            if !chain.iter().any(|link| link.key() == caller.key()) {
                chain.push(caller);
                outer.extend(self.explore(chain, compilation));
                chain.pop();
            }
        }
        outer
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

    /// A member of an open class is run once in each concrete subclass, whose overrides may name other modules.
    fn runs(&mut self, chain: &[Symbol<'a>], compilation: CompilationId) -> Vec<Run<'a>> {
        let function = &chain[chain.len() - 1];
        let open_class = function.parent().filter(|class| class.is_open());
        let subclasses = open_class.map(|class| self.subclasses(class, compilation)).unwrap_or_default();
        let mut objects: Vec<_> = subclasses.into_iter().filter(|it| !it.has(Modifiers::ABSTRACT)).map(Some).collect();
        let is_abstract = function.parent().is_some_and(|class| class.has(Modifiers::ABSTRACT));
        if objects.is_empty() || !is_abstract {
            objects.push(open_class.filter(|_| !is_abstract).cloned());
        }
        let run = |this: Option<Symbol<'a>>| {
            let version = self.link(chain, this.as_ref(), compilation);
            if this.is_some() {
                self.count_starts(&version, &chain[0], compilation)?;
            }
            Some(Run { holder: this.unwrap_or_else(|| function.outermost().clone()), version })
        };
        objects.into_iter().map_while(run).collect()
    }

    /// The top-level subclasses of a class, at any distance.
    fn subclasses(&mut self, class: &Symbol<'a>, compilation: CompilationId) -> Vec<Symbol<'a>> {
        let view = &self.views[compilation.0 as usize];
        let mut resolver = koin::resolver(self.usages.sources, view);
        let mut found = vec![class.clone()];
        let mut next = 0;
        while let Some(base) = found.get(next).cloned() {
            next += 1;
            let is_seen = |file: &File| file.source_set.is_some_and(|set| view.sees(set));
            let users = if base.is_open() { self.usages.in_files(&base, is_seen) } else { Vec::new() };
            for candidate in
                users.into_iter().map(|usage| usage.user).filter(|it| it.is_class() && it.parent().is_none())
            {
                let parents = resolver.direct_supertypes(&candidate);
                let extends = parents.iter().filter_map(Type::symbol).any(|parent| parent.key() == base.key());
                if extends && !found.iter().any(|known| known.key() == candidate.key()) {
                    found.push(candidate);
                }
            }
        }
        self.found.dependencies.reads.extend(resolver.trace.reads);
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
        let sources = self.usages.sources;
        let ids: Vec<_> = this.into_iter().chain(chain.iter().rev()).map(|symbol| symbol.id(sources)).collect();
        let name = ids.join(">") + if is_given_all { "(…)" } else { "" };
        let link = self.found.dependencies.links.entry(name.clone());
        let link = link.or_insert_with(|| self.cached.remove(&name).unwrap_or_default());
        let (outermost, view) = (&chain[chain.len() - 1], &self.views[compilation.0 as usize]);
        link.ensure(sources, view, &name, Some(chain[0].key()), |cx| {
            koin::walk_entry(cx, outermost, this, chain, is_given_all)
        })
    }
}
