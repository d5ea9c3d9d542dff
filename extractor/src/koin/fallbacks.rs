//! `getOrNull() ?: …`, where the right side runs only if the left finds nothing.

use kotlin::semantics::Env;
use kotlin::syntax::Expr;

use super::domain::Extractor;
use super::drafts::{LookupDraft, Request};

pub(super) fn note_fallback<'a>(cx: &mut Extractor<'a>, first: &Expr, otherwise: &Expr, env: &Env<'a>) {
    let (lookups, file) = (&mut cx.domain.lookups, env.file().id);
    let is_in_fallback = |lookup: &LookupDraft| {
        lookup.place.file == file && (otherwise.span.start..otherwise.span.end).contains(&lookup.place.span.start)
    };
    let fallbacks = lookups.len() - lookups.iter().rev().take_while(|lookup| is_in_fallback(lookup)).count();
    let (before, fallbacks) = lookups.split_at_mut(fallbacks);
    let call = first.as_call().map(|call| env.file().place(call.name_span));
    let is_call = |lookup: &&mut LookupDraft| {
        call.is_some_and(|call| call.file == lookup.place.file && call.span.start == lookup.place.span.start)
    };
    let position = before.len().saturating_sub(1);
    let Some(LookupDraft { request: Request::Written { marks, .. }, .. }) = before.last_mut().filter(is_call) else {
        return;
    };
    if marks.contains(&"optional") {
        fallbacks.iter_mut().for_each(|lookup| lookup.fallback_of.push(position));
        // `getOrNull() ?: error(…)` is `get()` with another message.
        marks.retain(|mark| *mark != "optional" || !otherwise.throws());
    }
}
