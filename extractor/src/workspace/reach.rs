//! Whether an application's code can lead to a call site, told from the names that declarations mention.

use kotlin::index::{File, View};
use kotlin::semantics::Symbol;
use kotlin::syntax::{DeclarationKind, Modifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Application;
use super::changes::ChangeSet;
use super::entry_facts::manifest_classes;
use super::links::diff;
use crate::koin::Relevant;
use crate::sources::Sources;
use crate::usages::{SearchedWords, Usages};
use crate::{Fact, FactChange, FileId, Name, Place, fact};

/// A framework makes classes whose supertypes' names end like this, from resources that are not read.
const FRAMEWORK_MADE: &[&str] =
    &["Worker", "Fragment", "View", "Layout", "Preference", "GlideModule", "ActionCallback"];

/// A top-level declaration.
type Node = (FileId, usize);

pub(super) struct Question<'a> {
    pub graph: Name,
    pub caller: Name,
    pub place: Place,
    pub applications: Vec<&'a Application>,
}

#[derive(Default)]
pub(super) struct Reach {
    /// The declarations that mention each one, in any view.
    users: FxHashMap<Node, Vec<Node>>,
    searched: SearchedWords,
    facts: Vec<Fact>,
}

impl Reach {
    pub fn forget_if_touched(&mut self, sources: &Sources, changed: &ChangeSet) {
        if changed.touches(&self.searched, sources) {
            self.users.clear();
            self.searched = SearchedWords::default();
        }
    }

    pub fn answer(&mut self, questions: Vec<Question>, mut usages: Usages, views: &[View]) -> Vec<FactChange> {
        usages.searched = std::mem::take(&mut self.searched);
        let mut facts = Vec::new();
        for Question { graph, caller, place, applications } in questions {
            let Some(target) = node_at(usages.sources, place) else { continue };
            let is_reached = |application: &&Application| {
                self.is_reached(target, application, &mut usages, &views[application.compilation.0 as usize])
            };
            if !applications.iter().any(is_reached) {
                facts.push(fact!(NeverReached { graph, caller }));
            }
        }
        self.searched = usages.searched;
        let mut changes = Vec::new();
        diff(std::mem::replace(&mut self.facts, facts), self.facts.clone(), &mut changes);
        changes
    }

    /// Searches back from a declaration for one that the platform runs.
    fn is_reached(&mut self, target: Node, application: &Application, usages: &mut Usages, view: &View) -> bool {
        let sources = usages.sources;
        let compilation = &sources.layout.compilations[application.compilation.0 as usize];
        let (class, components) = manifest_classes(&sources.layout, compilation);
        let named: FxHashSet<_> = components.chain(class).collect();
        let (mut seen, mut pending) = (FxHashSet::from_iter([target]), std::collections::VecDeque::from([target]));
        while let Some(node) = pending.pop_front() {
            let symbol = Symbol::top_level(sources.file(node.0), node.1);
            if symbol.never_ships() || !symbol.file().source_set.is_some_and(|set| view.sees(set)) {
                continue;
            }
            let is_exported = compilation.is_exported
                && !symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL)
                && !symbol.is_previewed();
            let is_named = symbol.descendants().iter().any(|inner| {
                (inner.is_class() && named.contains(&inner.qualified()))
                    || application.callers.first() == Some(&inner.qualified())
            });
            if is_exported || is_named || is_made_unseen(&symbol) || sources.is_compiled(symbol.file()) {
                return true;
            }
            pending.extend(self.users_of(node, usages).iter().filter(|user| seen.insert(**user)));
        }
        false
    }

    fn users_of(&mut self, node: Node, usages: &mut Usages) -> &[Node] {
        self.users.entry(node).or_insert_with(|| {
            let symbol = Symbol::top_level(usages.sources.file(node.0), node.1);
            let mut users = usages.of(&symbol);
            for member in symbol.members().filter(|_| symbol.kind() == DeclarationKind::Object) {
                let imports = |file: &File| file.imported(member.name()).iter().any(|it| it.0 == symbol.qualified());
                users.extend(usages.in_files(&member, imports));
            }
            users.iter().filter_map(|usage| node_at(usages.sources, usage.user.place())).collect()
        })
    }
}

fn node_at(sources: &Sources, place: Place) -> Option<Node> {
    let outlines = &sources.file(place.file).source.outlines;
    Some((place.file, outlines.iter().position(|outline| outline.span.end >= place.span.end)?))
}

/// Koin builds an annotated class, and a framework some others, with no mention in the code.
fn is_made_unseen(symbol: &Symbol) -> bool {
    let declaration = symbol.declaration();
    let is_annotated = !declaration.annotations.is_empty()
        && symbol.is_class()
        && symbol.file().relevance().is_some_and(|relevance| relevance.has_annotations);
    let mut supertypes =
        declaration.supertypes.iter().map(|supertype| kotlin::semantics::written_name(&supertype.name));
    is_annotated || supertypes.any(|name| FRAMEWORK_MADE.iter().any(|ending| name.ends_with(ending)))
}
