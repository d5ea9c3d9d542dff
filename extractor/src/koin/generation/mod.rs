//! The further facts that writing Kotlin needs. `rules/schema/generation.dl` documents them.
//!
//! Every `note_…` function does nothing unless [`crate::Options::generates`] is set.

mod calls;
mod generated;
mod modules;
mod monitor;
mod recipes;
mod spelling;
mod starts;
mod sweep;

use rustc_hash::{FxHashMap, FxHashSet};

pub use generated::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub(crate) use sweep::imports_plugin;

use super::drafts::DefinitionIndex;
use crate::link::{File, Linker};
use crate::syntax::Span;
use crate::{Name, Place, fact, name};

/// What a link keeps until its lookups have ids.
#[derive(Default)]
pub(super) struct Notes {
    /// By the index of the lookup.
    arguments: FxHashMap<usize, recipes::Argument>,
    written_lookups: usize,
    /// The calls that have their edits.
    rewritten: FxHashSet<Place>,
    /// Where a qualifier can be added to a definition's call, and the form of that edit.
    qualifier_gaps: FxHashMap<DefinitionIndex, (Place, &'static str)>,
}

impl Linker<'_> {
    fn generates(&self) -> bool {
        self.sources.traits.generates
    }

    /// An id for something that only the generator reads.
    fn generation_id(&mut self, place: Place, label: Name) -> Name {
        let stem = self.drafts.unique("generation");
        let id = self.drafts.versioned(stem, true);
        self.drafts.describe(id, place, label);
        id
    }

    fn add_spelling(&mut self, subject: Name, aspect: &str, text: &str) {
        self.drafts.facts.push(fact!(Spelling, subject, Name::new(aspect), Name::new(text)));
    }

    fn add_marks(&mut self, subject: Name, marks: &[(bool, &str)]) {
        marks.iter().filter(|(holds, _)| *holds).for_each(|(_, mark)| self.add_spelling(subject, mark, ""));
    }

    fn add_obstacle(&mut self, subject: Name, reason: &str) {
        self.drafts.facts.push(fact!(Obstacle, subject, Name::new(reason)));
    }

    fn add_home(&mut self, subject: Name, file: &File) {
        let Some(set) = file.source_set.map(|set| &self.sources.layout.source_sets[set.0 as usize]) else { return };
        self.drafts.facts.push(fact!(Home, subject, self.sources.project(set.project).name, set.name));
    }

    fn add_edit(&mut self, place: Place, form: &str, subject: Name, text: &str) -> Name {
        let edit = self.generation_id(place, Name::new(form));
        self.drafts.facts.push(fact!(Edit, edit, Name::new(form), subject, Name::new(text)));
        self.add_home(edit, self.sources.file(place.file));
        edit
    }

    fn refuse_edit(&mut self, place: Place, reason: &str) {
        let edit = self.add_edit(place, "refused", name!(""), "");
        self.add_obstacle(edit, reason);
    }
}

fn between(start: u32, end: u32) -> Span {
    Span { start, end: end.max(start) }
}

/// The offset just after the first `symbol` at or after `from`.
fn after(file: &File, from: u32, symbol: char) -> u32 {
    file.source.text[from as usize..].find(symbol).map_or(from, |offset| from + offset as u32 + 1)
}
