//! Which of the repository's declarations the code at a place may name.

use extractor::build::{Layout, SourceSetId};
use extractor::syntax::{Call, Declaration, DeclarationKind, Modifiers, TypeShape, WordHash};
use extractor::{FileId, Place, Workspace};

use super::code::{Surroundings, with_members};

pub(super) struct Declared<'a> {
    pub file: FileId,
    /// From the top-level declaration to the one that is meant.
    pub nesting: Vec<&'a Declaration>,
}

impl<'a> Declared<'a> {
    pub fn declaration(&self) -> &'a Declaration {
        self.nesting[self.nesting.len() - 1]
    }

    fn has(&self, modifiers: Modifiers) -> bool {
        self.nesting.iter().any(|part| part.modifiers.intersects(modifiers))
    }
}

/// Every declaration with a qualified name, in any source set. A companion's name may be left out.
pub(super) fn declarations<'a>(workspace: &'a Workspace, qualified: &str) -> Vec<Declared<'a>> {
    let mut found = Vec::new();
    for file in workspace.production_files() {
        let source = workspace.source(file);
        let rest = qualified.strip_prefix(source.package.as_str());
        let rest = rest.and_then(|rest| if rest == qualified { Some(rest) } else { rest.strip_prefix('.') });
        let Some(mut path) = rest.map(|rest| rest.split('.')) else { continue };
        let first = path.next().unwrap_or_default();
        for outline in source.outlines.iter().filter(|outline| outline.name.as_str() == first) {
            let nesting = path.clone().try_fold(vec![source.declaration(outline)], with_member);
            found.extend(nesting.map(|nesting| Declared { file, nesting }));
        }
    }
    found
}

fn with_member<'a>(mut nesting: Vec<&'a Declaration>, name: &str) -> Option<Vec<&'a Declaration>> {
    let members = &nesting.last()?.members;
    let named = members.iter().find(|member| member.name.as_str() == name);
    nesting.push(named.or_else(|| members.iter().find(|it| it.modifiers.contains(Modifiers::COMPANION)))?);
    if named.is_some() { Some(nesting) } else { with_member(nesting, name) }
}

/// The declaration, if the code at a place can name it in every compilation that the code is part of.
pub(super) fn visible<'a>(workspace: &'a Workspace, qualified: &str, from: Place) -> Option<Declared<'a>> {
    let layout = workspace.layout();
    let set_of = |file| layout.source_set_of(workspace.path(file));
    let (user, around) = (set_of(from.file)?, Surroundings::of(workspace.source(from.file), from.span.start));
    let project = |set: SourceSetId| layout.source_sets[set.0 as usize].project;

    let mut found = declarations(workspace, qualified);
    found.retain(|declared| {
        let Some(home) = set_of(declared.file) else { return false };
        let is_in_reach = match declared.has(Modifiers::INTERNAL) {
            true => project(home) == project(user),
            false => layout.projects[project(user).0 as usize].sees.contains(&project(home)),
        };
        is_in_reach && is_shared_with(layout, home, user) && allows(declared, from.file, &around)
    });
    let mut compilations = layout.compilations.iter().filter(|it| it.source_sets.contains(&user));
    let is_everywhere = compilations.all(|compilation| {
        found.iter().any(|declared| set_of(declared.file).is_some_and(|home| compilation.source_sets.contains(&home)))
    });
    found.into_iter().next().filter(|_| is_everywhere)
}

/// Common code does not see a platform's, even where there is one target. Android's `main` does see a variant's.
fn is_shared_with(layout: &Layout, home: SourceSetId, user: SourceSetId) -> bool {
    let [home, user] = [home, user].map(|set| layout.source_sets[set.0 as usize].name.as_str());
    user != "commonMain" || home == "commonMain" || !home.ends_with("Main")
}

/// Whether its modifiers and annotations let other code use it as it is.
fn allows(declared: &Declared, user: FileId, around: &Surroundings) -> bool {
    let is_hidden = |(depth, part): (usize, &&Declaration)| {
        let is_inside = |owner: &Declaration| around.declarations.iter().any(|it| std::ptr::eq(*it, owner));
        part.modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED)
            && depth.checked_sub(1).map_or(declared.file != user, |owner| !is_inside(declared.nesting[owner]))
    };
    let is_restricted = |name: &str| name == "Deprecated" || name.contains("Experimental") || name.ends_with("Api");
    let mut annotations = declared.nesting.iter().flat_map(|part| &part.annotations);
    !(declared.nesting.iter().enumerate().any(is_hidden)
        || annotations.any(|annotation| annotation.path.last().is_some_and(|name| is_restricted(name.as_str())))
        || around.is_public_inline() && declared.has(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::INTERNAL))
}

/// A library's class counts as visible, since the code that a fix repeats has named it already.
pub(super) fn can_name_class(workspace: &Workspace, class: &str, from: Place) -> bool {
    let is_library =
        |package: &str| !workspace.production_files().any(|it| workspace.source(it).package.as_str() == package);
    let parts = class.split('.').take_while(|part| !part.starts_with(char::is_uppercase));
    visible(workspace, class, from).is_some()
        || declarations(workspace, class).is_empty() && is_library(&parts.collect::<Vec<_>>().join("."))
}

/// The declarations of the production files that have a word in them.
pub(super) fn declared_near<'a>(
    workspace: &'a Workspace,
    word: &str,
) -> impl Iterator<Item = &'a Declaration> + use<'a> {
    let word = WordHash::of(word);
    let sources = workspace.production_files().map(|file| workspace.source(file));
    let sources = sources.filter(move |source| source.may_mention(word));
    sources.flat_map(|source| source.outlines.iter().flat_map(|outline| with_members(source.declaration(outline))))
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
        && !declared_near(workspace, call.name.as_str()).any(is_wrapper)
}
