//! Whether an application's code can lead to a call site, told from the names that declarations mention.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Application;
use super::intake::Intake;
use super::links::diff;
use super::standing::manifest_classes;
use crate::koin::Relevant;
use crate::sources::Sources;
use crate::syntax::{Modifiers, WordHash};
use crate::{Fact, FactChange, FileId, Name, Place, fact};
use kotlin::index::{File, View};
use kotlin::semantics::Symbol;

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
    words: FxHashSet<WordHash>,
    facts: Vec<Fact>,
}

impl Reach {
    pub fn forget_if_touched(&mut self, sources: &Sources, intake: &Intake) {
        let words = || self.words.iter().copied();
        if intake.is_total || intake.edits.iter().any(|edit| edit.may_mention(sources.get(edit.file), words())) {
            self.users.clear();
            self.words.clear();
        }
    }

    pub fn answer(&mut self, questions: Vec<Question>, sources: &Sources, views: &[View]) -> Vec<FactChange> {
        let mut facts = Vec::new();
        for Question { graph, caller, place, applications } in questions {
            let outlines = &sources.file(place.file).source.outlines;
            let Some(outline) = outlines.iter().position(|outline| outline.span.end >= place.span.end) else {
                continue;
            };
            let is_reached = |application: &&Application| {
                self.is_reached((place.file, outline), application, sources, &views[application.compilation.0 as usize])
            };
            if !applications.iter().any(is_reached) {
                facts.push(fact!(NeverReached, graph, caller));
            }
        }
        let mut changes = Vec::new();
        diff(std::mem::replace(&mut self.facts, facts), self.facts.clone(), &mut changes);
        changes
    }

    /// Searches back from a declaration for one that the platform runs.
    fn is_reached(&mut self, target: Node, application: &Application, sources: &Sources, view: &View) -> bool {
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
            pending.extend(self.users_of(node, sources).iter().filter(|user| seen.insert(**user)));
        }
        false
    }

    fn users_of(&mut self, node: Node, sources: &Sources) -> &[Node] {
        let home = sources.file(node.0);
        let name = home.source.outlines[node.1].name;
        let word = WordHash::of(name.as_str());
        self.words.insert(word);
        self.users.entry(node).or_insert_with(|| {
            let mut users = Vec::new();
            let object = Name::existing(&format!("{}.{name}", home.source.package));
            for file in sources.production_files() {
                let spellings = spellings(file, home.source.package, name, word, object);
                let outlines = file.source.outlines.iter().enumerate().filter(|_| !spellings.is_empty());
                let mentioning = outlines
                    .filter(|(_, outline)| spellings.iter().any(|word| file.mentions(outline.span, word.as_str())));
                users.extend(mentioning.map(|(index, _)| (file.id, index)));
            }
            users
        })
    }
}

/// The words by which a file can use a top-level declaration or, as `object`, its members.
fn spellings(file: &File, package: Name, name: Name, word: WordHash, object: Option<Name>) -> Vec<Name> {
    let mut words = Vec::new();
    for import in &file.source.imports {
        if (import.parent == package && import.name == Some(name)) || Some(import.parent) == object {
            words.extend(import.alias.or(import.name));
        }
    }
    let is_shadowed = || !file.imported(name).is_empty();
    if file.source.may_mention(word) && !is_shadowed() {
        let is_near = file.source.package == package
            || file.star_imports().contains(&package)
            || file.source.text.contains(package.as_str());
        words.extend(is_near.then_some(name));
    }
    words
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
