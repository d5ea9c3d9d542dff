//! Finds the uses of the compiler plugin by their words alone, so that none is left behind unnoticed.

use kotlin::index::File;
use kotlin::semantics::Symbol;
use kotlin::syntax::{Modifiers, Span, WordHash};

use super::{add_edit, between, generates, generation_id};
use crate::koin::api::{self, Api};
use crate::koin::domain::Extractor;
use crate::koin::relevance::Relevant;
use crate::{Name, fact, name};

const PLUGIN_PACKAGE: &str = "org.koin.plugin.module.dsl";

type Token<'t> = (Span, &'t str);

/// The tokens in the brackets that `tokens` begins with, and those from the closing bracket on.
fn split_brackets<'s, 't>(
    tokens: &'s [Token<'t>],
    open: &str,
    close: &str,
) -> Option<(&'s [Token<'t>], &'s [Token<'t>])> {
    let inside = tokens.split_first().filter(|(first, _)| first.1 == open)?.1;
    let mut depth = 1;
    let end = inside.iter().position(|(_, token)| {
        depth += i32::from(*token == open) - i32::from(*token == close);
        depth == 0
    })?;
    Some(inside.split_at(end))
}

/// Where the call of this function ends, if it has the form that the plugin gives a meaning.
fn plugin_call_end(file: &File, meaning: Api, rest: &[Token]) -> Option<u32> {
    let (rest, is_plugin) = match meaning {
        Api::Create => {
            split_brackets(rest, "(", ")").map(|(inside, rest)| (rest, inside.iter().any(|it| it.1 == "::")))?
        }
        Api::Modules => split_brackets(rest, "(", ")").map(|(inside, rest)| {
            (rest, inside.iter().rfind(|it| it.1 != ",").is_some_and(|last| last.1 == "class"))
        })?,
        Api::Define(_) => {
            let (inside, rest) = split_brackets(&split_brackets(rest, "<", ">")?.1[1..], "(", ")")?;
            let is_trailing =
                |next: &Token| next.1 == "{" && !file.source.slice(between(rest[0].0.end, next.0.start)).contains('\n');
            (rest, inside.is_empty() && !rest.get(1).is_some_and(is_trailing))
        }
        _ => (split_brackets(rest, "<", ">")?.1, true),
    };
    is_plugin.then_some(rest[0].0.end)
}

/// Whether a file imports something that only the compiler plugin gives a meaning.
pub(crate) fn imports_plugin(file: &File) -> bool {
    file.source.imports.iter().any(|import| match (import.parent.as_str(), import.name.map(Name::as_str)) {
        (PLUGIN_PACKAGE, name) => name.is_none_or(|name| api::in_plugin(name).is_some()),
        ("org.koin.core.annotation", None) => file.spells_out("@Module"),
        (parent, name) => parent == "org.koin.core.annotation" && matches!(name, Some("Module" | "Monitor")),
    })
}

pub(in crate::koin) fn note_file<'a>(cx: &mut Extractor<'a>, file: &'a File) {
    if !generates(cx) {
        return;
    }
    note_unreadable(cx, file);
    for import in &file.source.imports {
        let (parent, name) = (import.parent.as_str(), import.name.map_or("", Name::as_str));
        if parent == PLUGIN_PACKAGE && api::in_plugin(name).is_some()
            || (parent, name) == ("org.koin.core.annotation", "Monitor")
        {
            add_edit(cx, file.place(import.span), "remove", name!(""), "");
        }
    }
    let imports = file
        .source
        .imports
        .iter()
        .any(|import| import.parent.as_str() == PLUGIN_PACKAGE || import.name == Some(name!("Monitor")));
    if imports || file.spells_out(PLUGIN_PACKAGE) || file.source.may_mention(WordHash::of("Monitor")) {
        for outline in file.source.outlines() {
            let tokens: Vec<_> = file.source.tokens(outline.span).collect();
            (0..tokens.len()).for_each(|position| note_word(cx, file, &tokens, position));
        }
    }
}

fn note_word<'a>(cx: &mut Extractor<'a>, file: &'a File, tokens: &[Token], position: usize) {
    let (before, (span, word)) = (&tokens[..position], tokens[position]);
    let origin = |package: &str| {
        let imported = Name::existing(word).map_or(&[][..], |name| file.imported(name));
        let is_open = file.star_imports().iter().any(|parent| parent.as_str() == package) && imported.is_empty();
        let path = || package.rsplit('.').flat_map(|part| [".", part]);
        let is_qualified = before.iter().rev().map(|it| it.1).take(path().count()).eq(path());
        let explicit = imported.iter().find(|(parent, _)| parent.as_str() == package);
        explicit.map(|(_, original)| original.as_str()).or((is_open || is_qualified).then_some(word))
    };
    let is_annotation = before.last().is_some_and(|it| it.1 == "@");
    let end = match origin(PLUGIN_PACKAGE).and_then(api::in_plugin) {
        Some(meaning) => plugin_call_end(file, meaning, &tokens[position + 1..]),
        None => (is_annotation && origin("org.koin.core.annotation") == Some("Monitor")).then_some(span.end),
    };
    if let Some(end) = end {
        let id = generation_id(cx, file.place(between(span.start, end)), Name::new(word));
        cx.domain.add(fact!(PluginUse { r#use: id }));
    }
}

/// A header that cannot be read may hide a definition or a parameter.
fn note_unreadable<'a>(cx: &mut Extractor<'a>, file: &'a File) {
    if !file.relevance().is_some_and(|relevance| relevance.has_annotations) {
        return;
    }
    let symbols = (0..file.source.outlines().len()).flat_map(|index| Symbol::top_level(file, index).descendants());
    let broken = symbols.filter(|symbol| symbol.has(Modifiers::BROKEN)).map(|symbol| symbol.place());
    if let Some(place) = file.source.flaw().iter().map(|flaw| file.place(flaw.span)).chain(broken).next() {
        let id = generation_id(cx, place, name!(""));
        cx.domain.add(fact!(UnreadableHeader { header: id }));
    }
}
