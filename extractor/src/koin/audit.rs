//! Checks the interpreter against the tokens, so that a call of Koin's that it passed over is counted all the same.

use kotlin::semantics::{Env, Frame, Purpose, Symbol};
use kotlin::syntax::{Expr, ExprKind, Span};

use super::domain::Extractor;
use super::{api, damage, dispatch};
use crate::Name;

/// `triggers` are the words of a declaration that may concern Koin, and `evaluated` the code that its walk took in.
pub(super) fn count_passed_over<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    triggers: &[(u32, &str)],
    mut evaluated: Vec<Span>,
) {
    let file = symbol.file();
    evaluated.sort_unstable_by_key(|span| span.start);
    let (mut spans, mut covered) = (evaluated.iter().peekable(), 0);
    for &(start, word) in triggers {
        while let Some(span) = spans.next_if(|span| span.start <= start) {
            covered = covered.max(span.end);
        }
        let is_koin = |cx: &mut Extractor<'a>| {
            let import = Name::existing(word).and_then(|name| dispatch::koin_import(cx, name, file));
            import.is_some_and(|(_, original)| api::changes_verdict(original.as_str()))
        };
        let mut codes = symbol.declaration().codes();
        if start >= covered && is_koin(cx) && codes.any(|code| has_call_at(file.source.parse(code), start)) {
            let frame = Frame { purpose: Purpose::Walk, caller: Some(symbol.clone()), ..Frame::inert(symbol) };
            let at = Env::root(frame).at(Span { start, end: start + word.len() as u32 });
            damage::note_unknown_request(cx, &at, "koinlint does not follow the code around this call");
        }
    }
}

fn has_call_at(expression: &Expr, offset: u32) -> bool {
    (expression.span.start..expression.span.end).contains(&offset)
        && match &expression.kind {
            ExprKind::Call(call) if call.name_span.start == offset => true,
            _ => expression.children().into_iter().any(|child| has_call_at(child, offset)),
        }
}
