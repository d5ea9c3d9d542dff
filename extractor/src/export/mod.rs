//! Reduces a library's sources to its declarations and the code that concerns Koin, each at its line and column.

mod stub_body;

use kotlin::eval::omission;
use kotlin::index::{File, Read, View};
use kotlin::semantics::Symbol;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::stub_body::{StubBody, stub_body};
use crate::build::{Origin, Project, ProjectId, SourceSetId};
use crate::hints::format::{HintFile, Library, LibraryFile, LibrarySourceSet, Variant};
use crate::koin::{Drafts, Extractor, Relevant};
use crate::sources::Sources;
use crate::syntax::spelling::identifier;
use crate::syntax::{Code, Language, Span};
use crate::{Name, name};

/// A declaration's code, and what stands for it unless a link reads it.
struct Omissible {
    read: Read,
    replacements: Vec<(Span, String)>,
}

/// `reads` is all that linking the sources read, and `keys` has every text of their facts. `only` names one project.
pub(crate) fn export(
    sources: &Sources,
    views: &[View],
    mut reads: FxHashSet<Read>,
    keys: &str,
    only: Option<&str>,
) -> HintFile {
    let is_exported = |project: &Project| {
        project.origin == Origin::Sources && only.map_or(!project.supports_tests, |only| project.name.as_str() == only)
    };
    let mut files: Vec<_> = sources.production_files().filter(|file| is_exported(sources.project_of(file))).collect();
    files.sort_by_key(|file| &file.path);
    let names = sources.production_files().flat_map(|file| file.source.outlines()).map(|it| it.name.as_str()).collect();
    let surveys: Vec<_> = files.par_iter().map(|file| survey(sources, views, file, &names)).collect();
    reads.extend(surveys.iter().flat_map(|(_, reads)| reads));
    let reduced = files.par_iter().zip(surveys).map(|(&file, (omissible, _))| {
        let unread = omissible.into_iter().filter(|code| !reads.contains(&code.read));
        (file, reduce(file, unread.flat_map(|code| code.replacements).chain(private_strings(file, keys)).collect()))
    });
    let reduced: Vec<_> = reduced.collect();
    let projects = (0..).map(ProjectId).zip(&sources.layout.projects).filter(|(_, project)| is_exported(project));
    let libraries = projects.map(|(id, _)| library(sources, id, &reduced));
    HintFile::new(libraries.filter(|library| !library.source_sets.is_empty()).collect())
}

fn library(sources: &Sources, id: ProjectId, reduced: &[(&File, String)]) -> Library {
    let (layout, project) = (&sources.layout, sources.project(id));
    let own_sets = (0..).map(SourceSetId).zip(&layout.source_sets).filter(|(_, set)| set.project == id);
    let source_sets = own_sets.map(|(set_id, set)| {
        let files = reduced.iter().filter(|(file, _)| file.source_set == Some(set_id));
        LibrarySourceSet {
            name: set.name.to_string(),
            components: set.manifest.iter().flat_map(|it| &it.components).map(Name::to_string).collect(),
            files: files.map(|(file, text)| LibraryFile { path: file.path.clone(), text: text.clone() }).collect(),
        }
    });
    let variants = layout.compilations.iter().filter(|it| it.project == id).map(|compilation| {
        let sets = compilation.source_sets.iter().map(|set| &layout.source_sets[set.0 as usize]);
        let source_sets = sets.filter(|set| set.project == id).map(|set| set.name.to_string()).collect();
        Variant { name: compilation.variant.clone(), platform: compilation.platform, source_sets }
    });
    Library {
        name: project.name.to_string(),
        sees: project
            .sees
            .iter()
            .filter(|seen| **seen != id)
            .map(|&seen| sources.project(seen).name.to_string())
            .collect(),
        koin: project.koin.clone(),
        variants: variants.collect(),
        source_sets: source_sets.collect(),
    }
}

/// The code of a file that may go, and what was read for the values that an application can need.
fn survey(sources: &Sources, views: &[View], file: &File, names: &FxHashSet<&str>) -> (Vec<Omissible>, Vec<Read>) {
    let (mut omissible, mut reads) = (Vec::new(), Vec::new());
    let Some(view) = views.iter().find(|view| file.source_set.is_some_and(|set| view.sees(set))) else {
        return (omissible, reads);
    };
    let symbols = (0..file.source.outlines().len()).flat_map(|index| Symbol::top_level(file, index).descendants());
    for symbol in symbols.filter(|symbol| symbol.declaration().codes().next().is_some() && !names_koin(symbol)) {
        let mut cx = Extractor::new(sources, view, Drafts::new(sources, name!(""), String::new(), false));
        let StubBody::Call(result, clues) = stub_body(&mut cx, &symbol) else {
            reads.extend(cx.resolver.trace.reads);
            continue;
        };
        let declaration = symbol.declaration();
        let gives_value = |code: &Code| {
            [declaration.body.as_ref(), declaration.getter.as_deref(), declaration.delegate.as_deref()]
                .into_iter()
                .flatten()
                .any(|it| it.span == code.span)
        };
        let replace = |code: &Code| {
            let (callee, clues) =
                if gives_value(code) { (&result[..], &clues[..]) } else { (omission::VALUE, &[][..]) };
            (code.span, replacement(file, code, callee, clues, names))
        };
        let read = Read::code(file.source.package, symbol.outermost().name(), symbol.name());
        omissible.push(Omissible { read, replacements: declaration.codes().map(replace).collect() });
    }
    (omissible, reads)
}

fn names_koin(symbol: &Symbol) -> bool {
    let (file, declaration) = (symbol.file(), symbol.declaration());
    let names_koin = |span| file.relevance().is_some_and(|relevance| relevance.names_koin(file, span));
    match symbol.is_class() {
        true => declaration.codes().any(|code| names_koin(code.span)),
        false => names_koin(declaration.span),
    }
}

/// Code that is kept for its type may still hold a secret. A string stays only in code that names Koin, in an
/// annotation of a file that does, or as a part of a key.
fn private_strings(file: &File, keys: &str) -> Vec<(Span, String)> {
    let symbols = (0..file.source.outlines().len()).flat_map(|index| Symbol::top_level(file, index).descendants());
    let other_code: Vec<_> =
        symbols.filter(|it| !names_koin(it)).flat_map(|it| it.declaration().codes().map(|code| code.span)).collect();
    let is_outside_koin = |span: Span| {
        file.relevance().is_none() || other_code.iter().any(|code| code.start <= span.start && span.end <= code.end)
    };
    let types = if file.source.language == Language::Kotlin { "<String>" } else { "" };
    let literals = file.source.string_literals().into_iter();
    let private = literals.filter(|(span, texts)| is_outside_koin(*span) && !texts.iter().all(|it| keys.contains(it)));
    private.map(|(span, _)| (span, format!("{}{types}()", omission::VALUE))).collect()
}

/// The declarations that the code mentions remain, since they tell which call sites an application can reach.
fn replacement(file: &File, code: &Code, callee: &str, clues: &[String], names: &FxHashSet<&str>) -> String {
    let is_plain = |word: &&str| identifier(word) == *word;
    let mut mentioned: Vec<_> =
        file.source.words(code.span).filter(|word| names.contains(word)).filter(is_plain).collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    let mentioned = clues.iter().map(String::as_str).chain(mentioned).collect::<Vec<_>>().join(", ");
    match (code.is_block, file.source.language) {
        (true, _) => format!("{{ return {callee}({mentioned}); }}"),
        (false, Language::Kotlin) => format!("{callee}({mentioned})"),
        (false, Language::Java) => format!("{}({mentioned})", omission::VALUE),
    }
}

/// The text without comments and with the replacements.
fn reduce(file: &File, mut replacements: Vec<(Span, String)>) -> String {
    let text = file.source.text.as_str();
    replacements.extend(file.source.comments().into_iter().map(|span| (span, String::new())));
    replacements.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let (mut reduced, mut done) = (String::new(), 0);
    for (span, replacement) in replacements {
        let (start, end) = (span.start as usize, span.end as usize);
        let Some(before) = text.get(done..start) else { continue };
        let (old, ends_line) = (
            &text[start..end],
            text[end..].lines().next().is_none_or(|rest| rest.trim().is_empty() || rest.trim().starts_with("//")),
        );
        let last_line = old.rsplit('\n').next().unwrap_or_default().chars().count();
        let (lines, width) = (old.matches('\n').count(), replacement.chars().count());
        // A short default value stays, since a longer text in its place would move the parameters after it.
        if lines == 0 && !ends_line && width > last_line && !old.contains('"') {
            continue;
        }
        reduced += if replacement.is_empty() && ends_line { before.trim_end_matches([' ', '\t']) } else { before };
        let padding = if ends_line {
            0
        } else if lines == 0 {
            last_line.saturating_sub(width)
        } else {
            last_line
        };
        reduced.extend([replacement, "\n".repeat(lines), " ".repeat(padding)]);
        done = end;
    }
    reduced + &text[done..]
}
