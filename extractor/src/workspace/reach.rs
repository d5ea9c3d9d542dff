//! Whether an application's code can lead to a declaration. The search goes back from it, member by member, until it
//! meets something that the platform runs. It errs towards "reached", since "never" lowers a finding's severity.

use std::collections::VecDeque;

use kotlin::index::{File, Read, View};
use kotlin::semantics::{DeclarationKey, Symbol};
use kotlin::syntax::{DeclarationKind, Modifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Application;
use super::changes::ChangeSet;
use super::defaults;
use super::links::diff;
use super::roots::Roots;
use crate::sources::Sources;
use crate::usages::{SearchedWords, Usages, declaration_at};
use crate::{Fact, FactChange, Name, Place, fact};

pub(super) struct Question {
    pub graph: Name,
    pub caller: Name,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Reach {
    /// By the application's entry and the caller.
    answers: FxHashMap<(Name, Name), bool>,
    searched: SearchedWords,
    reads: FxHashSet<Read>,
    facts: Vec<Fact>,
}

impl Reach {
    pub fn forget_if_touched(&mut self, sources: &Sources, changed: &ChangeSet, has_new_entries: bool) {
        let has_read = changed.reads.iter().any(|read| self.reads.contains(read));
        if has_new_entries || has_read || changed.touches(&self.searched, sources) {
            *self = Self { facts: std::mem::take(&mut self.facts), ..Self::default() };
        }
    }

    pub fn answer<'a>(
        &mut self,
        questions: &[Question],
        applications: &'a [Application],
        mut usages: Usages<'a>,
        views: &'a [View],
    ) -> Vec<FactChange> {
        let sources = usages.sources;
        usages.searched = std::mem::take(&mut self.searched);
        let mut users = Users { usages, known: FxHashMap::default() };
        let mut searches = FxHashMap::default();
        let mut facts = Vec::new();
        for &Question { graph, caller, place } in questions {
            let Some(target) = declaration_at(sources, place) else { continue };
            let is_reached = |application: &'a Application| {
                *self.answers.entry((application.entry, caller)).or_insert_with(|| {
                    if let Some(position) = defaults::parameter_around(&target, place.span) {
                        users.usages.watch(target.outermost());
                        return !defaults::is_always_passed(&target, position, &mut users.usages);
                    }
                    let new = || Search::new(Roots::new(sources, views, application, applications));
                    searches.entry(application.entry).or_insert_with(new).reaches(&target, &mut users)
                })
            };
            if !applications.iter().filter(|application| application.graph == graph).any(is_reached) {
                facts.push(fact!(NeverReached { graph, caller }));
            }
        }
        self.searched = users.usages.searched;
        self.reads.extend(searches.into_values().flat_map(|search| search.roots.into_reads()));

        let mut changes = Vec::new();
        diff(std::mem::replace(&mut self.facts, facts), self.facts.clone(), &mut changes);
        changes
    }
}

/// What can make each declaration run, in any compilation.
struct Users<'a> {
    usages: Usages<'a>,
    known: FxHashMap<DeclarationKey, Vec<Symbol<'a>>>,
}

impl<'a> Users<'a> {
    fn of(&mut self, symbol: &Symbol<'a>) -> &[Symbol<'a>] {
        self.known.entry(symbol.key()).or_insert_with(|| {
            let mut users = self.usages.of(symbol);
            // A member that is imported is used without its class's name.
            let is_object = symbol.kind() == DeclarationKind::Object;
            for member in symbol.members().filter(|member| is_object || member.has(Modifiers::STATIC)) {
                let imports = |file: &File| file.source.imports.iter().any(|it| it.parent == symbol.qualified());
                users.extend(self.usages.in_files(&member, imports));
            }
            users.into_iter().map(|usage| usage.user).collect()
        })
    }
}

/// A declaration is live once its class is, and something uses it.
struct Node {
    has_class: bool,
    is_used: bool,
    /// The nodes that wait for this one, and whether as its members.
    waiting: Vec<(DeclarationKey, bool)>,
}

impl Node {
    fn is_live(&self) -> bool {
        self.has_class && self.is_used
    }
}

/// One application's search, which later questions go on with.
struct Search<'a> {
    roots: Roots<'a>,
    nodes: FxHashMap<DeclarationKey, Node>,
    /// The declarations whose users have not been searched for.
    pending: VecDeque<Symbol<'a>>,
}

impl<'a> Search<'a> {
    fn new(roots: Roots<'a>) -> Self {
        Self { roots, nodes: FxHashMap::default(), pending: VecDeque::new() }
    }

    fn reaches(&mut self, target: &Symbol<'a>, users: &mut Users<'a>) -> bool {
        // What is left from earlier questions may not concern this one, so it comes last.
        let mut earlier = std::mem::take(&mut self.pending);
        self.add(target, users);
        while !self.nodes[&target.key()].is_live()
            && let Some(symbol) = self.pending.pop_front().or_else(|| earlier.pop_front())
        {
            if !self.nodes[&symbol.key()].is_used {
                let seen: Vec<_> = users.of(&symbol).iter().filter(|user| self.roots.compiles(user)).cloned().collect();
                seen.iter().for_each(|user| self.wait(&symbol, user, false, users));
            }
        }
        self.pending.append(&mut earlier);
        self.nodes[&target.key()].is_live()
    }

    fn add(&mut self, symbol: &Symbol<'a>, users: &mut Users<'a>) {
        if self.nodes.contains_key(&symbol.key()) {
            return;
        }
        users.usages.watch(symbol.outermost());
        let is_root = self.roots.is_root(symbol);
        let is_used = is_root || self.roots.needs_no_mention(symbol);
        let class = symbol.parent().filter(|_| !is_root && needs_class(symbol));
        self.nodes.insert(symbol.key(), Node { has_class: class.is_none(), is_used, waiting: Vec::new() });
        if let Some(class) = class {
            self.wait(symbol, class, true, users);
        }
        if symbol.has(Modifiers::COMPANION) {
            symbol.parent().into_iter().for_each(|class| self.wait(symbol, class, false, users));
        }
        if !is_used {
            self.pending.push_back(symbol.clone());
        }
    }

    fn wait(&mut self, symbol: &Symbol<'a>, other: &Symbol<'a>, is_member: bool, users: &mut Users<'a>) {
        self.add(other, users);
        let node = self.nodes.get_mut(&other.key()).expect("it was just added");
        if !node.is_live() {
            return node.waiting.push((symbol.key(), is_member));
        }
        let mut satisfied = vec![(symbol.key(), is_member)];
        while let Some((key, is_member)) = satisfied.pop() {
            let node = self.nodes.get_mut(&key).expect("only nodes wait");
            *(if is_member { &mut node.has_class } else { &mut node.is_used }) = true;
            if node.is_live() {
                satisfied.append(&mut node.waiting);
            }
        }
    }
}

/// A nested class can be used without the class around it.
fn needs_class(member: &Symbol) -> bool {
    !member.is_classifier() || member.kind() == DeclarationKind::EnumEntry
}
