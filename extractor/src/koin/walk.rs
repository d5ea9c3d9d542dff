//! Goes through a file's declarations or an entry point's code, and evaluates what can concern Koin.

use kotlin::eval;
use kotlin::index::File;
use kotlin::semantics::{Env, Symbol, Value};
use kotlin::syntax::Modifiers;

use super::domain::Extractor;
use super::relevance::Relevant;
use super::{annotated, api, audit, callers, damage, generation, inherited_loads, start, wrappers};
use crate::test_code;
use crate::usages::Usages;

pub(crate) fn walk_file<'a>(cx: &mut Extractor<'a>, file: &'a File, usages: &mut Usages<'a>) {
    damage::note_flaw(cx, file);
    if file.relevance().is_none() && !cx.domain.sources.traits.exhaustive {
        return;
    }
    generation::note_file(cx, file);
    for index in 0..file.source.outlines().len() {
        walk_declaration(cx, &Symbol::top_level(file, index), usages);
    }
}

fn walk_declaration<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>, usages: &mut Usages<'a>) {
    // Tests and previews are compiled too, so they need their generated code.
    if !cx.domain.sources.traits.generates && test_code::is_test_or_preview(symbol, usages) {
        return;
    }
    let file = symbol.file();
    if symbol.has(Modifiers::BROKEN) {
        damage::note_broken(cx, symbol);
    }
    if file.relevance().is_some_and(|relevance| relevance.has_annotations) {
        annotated::read_annotations(cx, symbol);
    }
    if symbol.declaration().codes().next().is_some() {
        match wrappers::is_wrapper(cx, symbol) {
            true => callers::note_wrapper(cx, symbol),
            false => callers::walk_for_callers(cx, symbol, usages, |cx| walk_codes(cx, symbol)),
        }
    }
    if file.relevance().is_some() {
        inherited_loads::load_for_subclass(cx, symbol);
    }
    for member in symbol.members() {
        walk_declaration(cx, &member, usages);
    }
}

fn walk_codes<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>) {
    let (file, declaration) = (symbol.file(), symbol.declaration());
    let relevance = file.relevance();
    let mut triggers: Vec<_> = declaration
        .codes()
        .flat_map(|code| relevance.map(|relevance| relevance.triggers(file, code.span)).unwrap_or_default())
        .collect();
    // Code that is handed a module or a scope can use it by words that are no triggers.
    let mut header = declaration.input_types().chain(&declaration.declared_type);
    let takes_koin = relevance.is_some_and(|relevance| header.any(|written| relevance.names_koin(file, written.span)));
    let builds_modules = takes_koin || triggers.iter().any(|(_, word)| api::concerns_modules(word, file));
    if triggers.is_empty() && !takes_koin && !cx.domain.sources.traits.exhaustive {
        return;
    }
    triggers.sort_unstable();
    let offsets = (!builds_modules && !cx.domain.sources.traits.exhaustive)
        .then(|| triggers.iter().map(|(offset, _)| *offset).collect());
    let evaluated = eval::walk(cx, symbol, offsets);
    audit::count_passed_over(cx, symbol, &triggers, evaluated);
}

/// Runs an application from its outermost caller to its start.
pub(crate) fn walk_entry<'a>(
    cx: &mut Extractor<'a>,
    entry: &Symbol<'a>,
    this: Option<&Symbol<'a>>,
    chain: &[Symbol<'a>],
    is_given_all: bool,
) {
    let on_result =
        |cx: &mut Extractor<'a>, result: &Value<'a>, env: &Env<'a>| start::start_from_result(cx, entry, result, env);
    // A name in common does not make a caller: it may have called another overload, which starts Koin too.
    if !eval::run_entry(cx, entry, this, chain, is_given_all, on_result) {
        cx.domain.starts.clear();
    }
}
