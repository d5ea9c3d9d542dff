//! The edits for the compiler plugin's typed starts, `module<T>()` and `modules(A::class)`.

use kotlin::eval::CallSite;
use kotlin::semantics::{Content, Type};
use kotlin::syntax::{Argument, ExprKind, Span};

use super::{add_edit, after, between, generates, module_classes, refuse_edit};
use crate::koin::api::Api;
use crate::koin::domain::Extractor;
use crate::koin::modules;
use crate::{Name, Place, name};

pub(in crate::koin) fn note_start_call<'a>(cx: &mut Extractor<'a>, meaning: Api, site: &CallSite<'a, '_>) {
    let concerns = matches!(
        meaning,
        Api::Start { .. } | Api::Configuration | Api::WithConfiguration | Api::AnnotatedModule | Api::Modules
    );
    let place = site.location().place();
    if !generates(cx) || !concerns || !cx.domain.notes.rewritten.insert(place) {
        return;
    }
    match (meaning, cx.type_argument(site, 0)) {
        (Api::Modules, _) => site.arguments.iter().for_each(|argument| note_class_argument(cx, argument, site)),
        (Api::AnnotatedModule, Some(class)) => edit_module(cx, place, "load-module", &class),
        (_, Some(class)) => note_typed_start(cx, &class, site),
        (_, None) => {}
    }
}

fn note_class_argument<'a>(cx: &mut Extractor<'a>, argument: &'a Argument, site: &CallSite<'a, '_>) {
    if matches!(argument.value.kind, ExprKind::ClassLiteral(_))
        && let Content::ClassOf(class) = cx.speculate(|cx| cx.value_of(&argument.value, site.env)).content
    {
        edit_module(cx, site.env.file().place(argument.value.span), "module", &class);
    }
}

fn edit_module<'a>(cx: &mut Extractor<'a>, place: Place, form: &str, class: &Type<'a>) {
    match class.symbol() {
        Some(class) => drop(add_edit(cx, place, form, modules::annotated_module_name(cx, class), "")),
        None => refuse_edit(cx, place, "the module's class is outside the sources"),
    }
}

fn note_typed_start<'a>(cx: &mut Extractor<'a>, class: &Type<'a>, site: &CallSite<'a, '_>) {
    let (file, at) = (site.env.file(), site.location());
    let Some(list) = module_classes::note_application(cx, class, &at) else {
        return refuse_edit(cx, at.place(), "the application's class is outside the sources");
    };
    let is_extension = site.name == name!("withConfiguration");
    let start = site.receiver.filter(|_| !is_extension).map_or(site.span.start, |package| package.span.start);
    let end = site.arguments.last().map_or(site.span.end, |last| last.value.span.end.max(site.span.end));
    let types_end = site.type_arguments.last().map_or(site.span.end, |last| after(file, last.span.end, end, ">"));
    let edits = match site.arguments.last() {
        None => vec![("start", start, site.span.end)],
        Some(block) if block.trailing => {
            let span = block.value.span;
            if let Some(label) = lost_label(span, site) {
                return refuse_edit(cx, at.place(), &format!("`{label}` would lose its meaning; do without it"));
            }
            let header_end = after(file, types_end, span.start, ")");
            let (first, last) = (after(file, span.start, span.end, "{"), span.end - 1);
            vec![("start-name", start, header_end), ("block-first", first, first), ("block-last", last, last)]
        }
        Some(block) => {
            let span = block.value.span;
            let close = after(file, span.end, site.env.frame().symbol.declaration().span.end, ")");
            vec![("start-open", start, span.start), ("start-close", span.end, close)]
        }
    };
    for (form, start, end) in edits {
        add_edit(cx, file.place(between(start, end)), form, list, site.name.as_str());
    }
}

/// A label in a start's block that names a function which is replaced, or that would skip modules loaded last.
fn lost_label<'a>(block: Span, site: &CallSite<'a, '_>) -> Option<String> {
    let written = site.env.file().source.words(site.span).next().map_or(site.name, Name::new);
    let label = match site.name.as_str() {
        _ if written != site.name => format!("@{written}"),
        "withConfiguration" => format!("@{written}"),
        "koinConfiguration" => format!("return@{written}"),
        _ => return None,
    };
    site.env.file().code_text(block).contains(&label).then_some(label)
}
