//! What a build makes to be run: `main` functions and Android applications.

use super::declared::{Declared, Role};
use super::{CompilationId, Layout, Platform, Program, ProjectId, SourceSetId};
use crate::name;
use crate::syntax::{Declaration, DeclarationKind, Language, SourceFile, Span, WordHash};

/// The name of a `main` that a JVM or a native launcher can call: at the top level, in an object, or in Java.
pub fn main_function(source: &SourceFile) -> Option<Span> {
    if !source.may_mention(WordHash::of("main")) {
        return None;
    }
    let outlines =
        source.outlines().iter().filter(|it| it.kind != DeclarationKind::Function || it.name == name!("main"));
    let mut pending: Vec<_> = outlines.map(|outline| (source.declaration(outline), true)).collect();
    while let Some((declaration, is_static)) = pending.pop() {
        let Declaration { kind, name, receiver, members, .. } = declaration;
        if is_static && *kind == DeclarationKind::Function && *name == name!("main") && receiver.is_none() {
            return Some(declaration.name_span);
        }
        let has_static_members = *kind == DeclarationKind::Object || source.language == Language::Java;
        pending.extend(members.iter().map(|member| (member, has_static_members)));
    }
    None
}

/// `mains` are the production files that have a `main`.
pub(super) fn list(layout: &Layout, projects: &[Declared], mains: &[(SourceSetId, &str)]) -> Vec<Program> {
    let compilations = |project, is_android, set: Option<SourceSetId>| {
        let own = (0..).map(CompilationId).zip(&layout.compilations).filter(|(_, it)| it.project == project);
        let fitting = own.filter(|(_, it)| (it.platform == Platform::Android) == is_android);
        fitting.filter(|(_, it)| set.is_none_or(|set| it.source_sets.contains(&set))).map(|(id, _)| id).collect()
    };
    let with_main = mains.iter().map(|&(set, file)| {
        let project = layout.source_sets[set.0 as usize].project;
        Program { project, file: file.to_owned(), compilations: compilations(project, false, Some(set)) }
    });
    let android = (0..).map(ProjectId).zip(projects).filter(|(_, it)| it.role == Role::AndroidApplication);
    let android = android.filter_map(|(project, declared)| {
        Some(Program { project, file: declared.build_file.clone()?, compilations: compilations(project, true, None) })
    });
    with_main.chain(android).collect()
}
