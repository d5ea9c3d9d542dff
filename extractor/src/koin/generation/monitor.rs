//! The edits that wrap the bodies of `@Monitor` functions.

use kotlin::semantics::Symbol;
use kotlin::syntax::{Code, DeclarationKind, Modifiers};

use super::{add_edit, add_marks, add_spelling, between, generation_id, refuse_edit};
use crate::koin::annotations;
use crate::koin::annotations::Annotations;
use crate::koin::domain::Extractor;
use crate::{Name, name};

pub(super) fn note_monitor<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>, annotations: &Annotations<'a>) {
    let Some(annotation) = annotations.find("Monitor") else { return };
    add_edit(cx, symbol.file().place(annotation.span), "remove", name!(""), "");
    if !symbol.is_class() {
        return wrap_body(cx, symbol);
    }
    for member in symbol.members() {
        let is_public = !member.has(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::INTERNAL);
        if is_public && !annotations::annotations_of(cx, &member).has("Monitor") {
            wrap_body(cx, &member);
        }
    }
}

fn wrap_body<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>) {
    let (file, declaration) = (function.file(), function.declaration());
    let Some(body) = declaration.body.as_ref().filter(|_| function.kind() == DeclarationKind::Function) else {
        return;
    };
    if function.has(Modifiers::INLINE) {
        return refuse_edit(cx, function.place(), "the body of an inline function cannot be traced");
    }
    let trace = generation_id(cx, function.place(), function.name());
    let label = match function.parent().filter(|class| !class.has(Modifiers::COMPANION)) {
        Some(class) => format!("{}.{}", class.name(), function.name()),
        None => function.name().to_string(),
    };
    add_spelling(cx, trace, "label", &label);
    add_marks(cx, trace, &[(function.has(Modifiers::SUSPEND), "suspend")]);
    if let Some(written) = &declaration.declared_type {
        add_spelling(cx, trace, "written-type", &file.source.slice(written.span).replace(['\r', '\n'], " "));
    }
    let shape = match body.is_block {
        true => "block",
        false if file.mentions(body.span, "return") => "returning-expression",
        false => "expression",
    };
    add_edit(cx, file.place(between(body.span.start, body.span.start)), "trace-open", trace, shape);
    add_edit(cx, file.place(between(body.span.end, body.span.end)), "trace-close", trace, shape);
    relabel_returns(cx, function, body, trace);
}

/// The body moves into a local function, which takes over the returns that name the outer one.
fn relabel_returns<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>, body: &Code, trace: Name) {
    let file = function.file();
    let tokens: Vec<_> = file.source.tokens(body.span).collect();
    let uses = tokens.windows(3).filter(|three| three[2].1.trim_matches('`') == function.name().as_str());
    let (labels, others): (Vec<_>, Vec<_>) = uses.partition(|three| (three[0].1, three[1].1) == ("return", "@"));
    if !labels.is_empty() && !others.is_empty() {
        return refuse_edit(cx, function.place(), "a labelled return here may leave the function or a lambda");
    }
    for (span, word) in labels.iter().map(|three| three[2]) {
        let quotes = u32::from(word.starts_with('`'));
        add_edit(cx, file.place(between(span.start + quotes, span.end - quotes)), "trace-label", trace, "");
    }
}
