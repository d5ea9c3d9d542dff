//! Ids for places in the code, which hold no position.

use kotlin::semantics::Location;
use kotlin::syntax::Span;

use super::domain::Extractor;

/// Names a call by its declaration, its word, and how many such words come before it there.
pub(super) fn location_id<'a>(cx: &mut Extractor<'a>, location: &Location<'a>) -> String {
    const SHORT_PREFIX: u32 = 256;
    let symbol = &location.env.frame().symbol;
    let (file, whole) = (symbol.file(), symbol.declaration().span);
    let word = file.source.words(location.span).next().unwrap_or_default();
    let offsets = |span| file.words(span).filter(move |(_, found)| *found == word).map(|(offset, _)| offset);
    let ordinal = if location.span.start.saturating_sub(whole.start) < SHORT_PREFIX {
        offsets(Span { start: whole.start.min(location.span.start), end: location.span.start }).count()
    } else {
        let all = cx.domain.word_offsets.entry((symbol.key(), word)).or_insert_with(|| offsets(whole).collect());
        all.partition_point(|&offset| offset < location.span.start)
    };
    let id = symbol.id(cx.domain.sources);
    if ordinal == 0 { format!("{id}/{word}") } else { format!("{id}/{word}#{ordinal}") }
}

/// Names a place by the calls that led to it.
pub(super) fn call_path<'a>(cx: &mut Extractor<'a>, at: &Location<'a>) -> String {
    let own = location_id(cx, at);
    match &at.env.frame().called_from {
        Some(caller) => format!("{}>{own}", call_path(cx, caller)),
        None => own,
    }
}
