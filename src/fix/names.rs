//! What the names that a fix reads and writes stand for.

use extractor::syntax::{Call, Declaration, DeclarationKind, TypeShape, WordHash};
use extractor::{Declared, FileId, Place, Workspace};

use super::code::{Surroundings, with_members};

/// The declaration, if the code at a place can name it without a deprecation or an opt-in.
pub(super) fn visible<'a>(workspace: &'a Workspace, qualified: &str, from: Place) -> Option<Declared<'a>> {
    let around = Surroundings::of(workspace.source(from.file), from.span.start);
    let declared = workspace.visible(qualified, from.file, &around.declarations)?;
    let is_restricted = |name: &str| name == "Deprecated" || name.contains("Experimental") || name.ends_with("Api");
    let mut annotations = declared.nesting.iter().flat_map(|part| &part.annotations);
    let is_free = annotations.all(|annotation| annotation.path.last().is_none_or(|name| !is_restricted(name.as_str())));
    is_free.then_some(declared)
}

/// A library's class counts as visible, since the code that a fix repeats has named it already.
pub(super) fn can_name_class(workspace: &Workspace, class: &str, from: Place) -> bool {
    let is_library =
        |package: &str| !workspace.production_files().any(|it| workspace.source(it).package.as_str() == package);
    let parts = class.split('.').take_while(|part| !part.starts_with(char::is_uppercase));
    visible(workspace, class, from).is_some()
        || workspace.declarations(class).is_empty() && is_library(&parts.collect::<Vec<_>>().join("."))
}

/// The top-level declarations that have a word in them, and their members.
pub(super) fn declared_near<'a>(workspace: &'a Workspace, word: &'a str) -> impl Iterator<Item = &'a Declaration> {
    let hash = WordHash::of(word);
    let sources = workspace.production_files().map(|file| workspace.source(file));
    sources.filter(move |source| source.may_mention(hash)).flat_map(move |source| {
        let outlines = source.outlines().iter().filter(move |outline| source.slice(outline.span).contains(word));
        outlines.flat_map(|outline| with_members(source.declaration(outline)))
    })
}

/// Whether a call is to one of these functions of Koin. Findings also stand at calls of the repository's own
/// wrappers, whose parameters and results can be anything, and which may have the same names.
pub(super) fn is_koin_call(workspace: &Workspace, file: FileId, call: &Call, names: &str) -> bool {
    let mut imports = workspace.source(file).imports.iter().filter(|it| it.alias.or(it.name) == Some(call.name));
    let takes_a_key = |function: &Declaration| {
        function.input_types().any(|input| match &input.shape {
            TypeShape::Named { path, .. } => {
                path.last().is_some_and(|name| matches!(name.as_str(), "Qualifier" | "KClass" | "Module" | "ScopeDSL"))
            }
            _ => false,
        })
    };
    let is_wrapper = |it: &Declaration| {
        (it.kind, it.name) == (DeclarationKind::Function, call.name)
            && (it.type_parameters.iter().any(|parameter| parameter.reified) || takes_a_key(it))
    };
    names.split(' ').any(|name| name == call.name.as_str())
        && imports.all(|import| import.alias.is_none() && import.parent.as_str().starts_with("org.koin."))
        && !workspace.koin_declarations().flat_map(with_members).any(is_wrapper)
}
