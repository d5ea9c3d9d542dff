//! The further facts that writing Kotlin needs. `rules/schema/generation.dl` documents them.
//!
//! Every `note_…` function does nothing unless [`crate::Options::generates`] is set.

mod calls;
mod generated;
mod module_classes;
mod monitor;
mod recipes;
mod spelling;
mod starts;
mod sweep;

use kotlin::index::File;
use kotlin::syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::koin::domain::Extractor;
use crate::koin::drafts::DefinitionIndex;
use crate::{Name, Place, fact, name};
pub(super) use calls::{note_class_call, note_create, note_loose_create, note_qualifier_gap};
pub use generated::{GENERATED_HEADER, MODULE_BRIDGE, MODULE_LIST, flat_name, is_generated};
pub(super) use generated::{
    class_by_flat_name, generated_call, has_generated_code, mark_if_provided, trace_generated_origin,
};
pub(super) use module_classes::{note_annotations, note_module_class};
pub(super) use recipes::{note_lookup, note_recipe};
pub(super) use starts::note_start_call;
pub(crate) use sweep::imports_plugin;
pub(super) use sweep::note_file;

/// What an extraction keeps until its lookups have ids.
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

fn generates<'a>(cx: &Extractor<'a>) -> bool {
    cx.domain.sources.traits.generates
}

/// An id for something that only the generator reads.
fn generation_id<'a>(cx: &mut Extractor<'a>, place: Place, label: Name) -> Name {
    let stem = cx.domain.unique("generation");
    let id = cx.domain.versioned(stem, true);
    cx.domain.describe(id, place, label);
    id
}

fn add_spelling<'a>(cx: &mut Extractor<'a>, subject: Name, aspect: &str, text: &str) {
    cx.domain.add(fact!(Spelling { subject, aspect: Name::new(aspect), text: Name::new(text) }));
}

fn add_marks<'a>(cx: &mut Extractor<'a>, subject: Name, marks: &[(bool, &str)]) {
    marks.iter().filter(|(holds, _)| *holds).for_each(|(_, mark)| add_spelling(cx, subject, mark, ""));
}

fn add_obstacle<'a>(cx: &mut Extractor<'a>, subject: Name, reason: &str) {
    cx.domain.add(fact!(Obstacle { subject, reason: Name::new(reason) }));
}

fn add_home<'a>(cx: &mut Extractor<'a>, subject: Name, file: &File) {
    let Some(set) = file.source_set.map(|set| &cx.domain.sources.layout.source_sets[set.0 as usize]) else { return };
    cx.domain.add(fact!(Home { subject, project: cx.domain.sources.project(set.project).name, source_set: set.name }));
}

fn add_edit<'a>(cx: &mut Extractor<'a>, place: Place, form: &str, subject: Name, text: &str) -> Name {
    let edit = generation_id(cx, place, Name::new(form));
    cx.domain.add(fact!(Edit { edit, form: Name::new(form), subject, text: Name::new(text) }));
    add_home(cx, edit, cx.domain.sources.file(place.file));
    edit
}

fn refuse_edit<'a>(cx: &mut Extractor<'a>, place: Place, reason: &str) {
    let edit = add_edit(cx, place, "refused", name!(""), "");
    add_obstacle(cx, edit, reason);
}

fn between(start: u32, end: u32) -> Span {
    Span { start, end: end.max(start) }
}

/// The offset just after the first such token between two offsets, or else the first offset.
fn after(file: &File, from: u32, to: u32, token: &str) -> u32 {
    file.find_token(between(from, to), token).map_or(from, |span| span.end)
}
