//! Which callers of a start are applications. Tests, previews and starters that nothing runs are not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Entry;
use crate::build::{Compilation, CompilationId, Layout, Platform, ProjectId, SourceSetId};
use crate::koin::IfRunning;
use crate::sources::Sources;
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, name};
use kotlin::semantics::Symbol;

/// How sure it is that something runs a declaration, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// Taken only if the repository has no other application.
    LastResort,
    /// Taken only if its compilation, which is built to be run, has no other.
    Fallback,
    Entry,
    /// The `Application` class of the manifest, which runs before any component.
    First,
}

pub(super) struct Judge<'a> {
    sources: &'a Sources,
    /// The projects that another depends on.
    libraries: FxHashSet<ProjectId>,
    /// The source sets for Apple alone, if the build is not seen to make anything of them.
    left_to_swift: FxHashSet<SourceSetId>,
}

/// The manifests' `Application` class, and their components.
pub(super) fn manifest_classes<'a>(
    layout: &'a Layout,
    compilation: &'a Compilation,
) -> (Option<Name>, impl Iterator<Item = Name> + 'a) {
    let manifests =
        || compilation.source_sets.iter().filter_map(|set| layout.source_sets[set.0 as usize].manifest.as_ref());
    (
        manifests().find_map(|manifest| manifest.application),
        manifests().flat_map(|manifest| manifest.components.iter().copied()),
    )
}

/// Build logic that is out of sight may make the framework, and nothing else could run such code.
fn left_to_swift(layout: &Layout) -> FxHashSet<SourceSetId> {
    let (apple, others): (Vec<_>, Vec<_>) = layout.compilations.iter().partition(|it| it.platform == Platform::Apple);
    if apple.is_empty() || apple.iter().any(|compilation| compilation.is_runnable) {
        return FxHashSet::default();
    }
    let sets =
        |all: Vec<&Compilation>| all.into_iter().flat_map(|it| &it.source_sets).copied().collect::<FxHashSet<_>>();
    &sets(apple) - &sets(others)
}

impl<'a> Judge<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let projects =
            (0..).map(ProjectId).zip(&sources.layout.projects).filter(|(_, project)| !project.supports_tests);
        let libraries = projects.flat_map(|(id, project)| project.sees.iter().copied().filter(move |seen| *seen != id));
        Self { sources, libraries: libraries.collect(), left_to_swift: left_to_swift(&sources.layout) }
    }

    /// Whether code in another language can call the public declarations of a holder's project.
    pub fn is_exported(&self, holder: &Symbol, compilation: CompilationId) -> bool {
        self.sources.layout.compilations[compilation.0 as usize].is_exported
            || holder.file().source_set.is_some_and(|set| self.left_to_swift.contains(&set))
    }

    /// The standing of an outermost caller. `holder` is its top-level declaration, or the subclass that it runs in.
    pub fn standing(
        &self,
        caller: &Symbol,
        holder: &Symbol,
        is_global: bool,
        compilation: CompilationId,
    ) -> Option<Standing> {
        let (layout, is_exported) = (&self.sources.layout, self.is_exported(holder, compilation));
        let compilation = &layout.compilations[compilation.0 as usize];
        let is_own = holder.file().source_set.is_some_and(|set| self.sources.project_id(set) == compilation.project);
        let is_android = compilation.platform == Platform::Android;
        let is_top =
            compilation.is_runnable || compilation.is_exported || !self.libraries.contains(&compilation.project);
        if self.sources.project(compilation.project).supports_tests
            || crate::is_generated(&caller.file().source.text)
            || self.sources.project_of(holder.file()).supports_tests
        {
            return None;
        }
        if caller.file().source.package.as_str() == super::CONFIGURED_PACKAGE {
            return is_own.then_some(Standing::Entry);
        }
        if caller.name() == name!("main")
            && caller.parent().is_none_or(|object| object.kind() == DeclarationKind::Object)
        {
            return (is_own && !is_android).then_some(Standing::Entry);
        }
        let (application, mut components) = manifest_classes(layout, compilation);
        if compilation.is_runnable && application == Some(holder.qualified()) {
            return Some(Standing::First);
        }
        if compilation.is_runnable && components.any(|component| component == holder.qualified()) {
            return Some(Standing::Entry);
        }
        let is_hidden = std::iter::successors(Some(caller), |inner| inner.parent())
            .any(|symbol| symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL));
        let is_static_value = caller.kind() != DeclarationKind::Function
            && caller.parent().is_none_or(|object| object.kind() == DeclarationKind::Object);
        let is_called_by_framework = caller.has(Modifiers::OVERRIDE)
            || caller
                .declaration()
                .receiver
                .as_ref()
                .is_some_and(|receiver| caller.file().source.slice(receiver.span) == "Application");
        let is_entry = (is_exported && is_own && !is_hidden)
            || (!is_global && (compilation.is_runnable || (is_own && is_top)))
            || (is_own && is_top && !is_android && (is_static_value || is_called_by_framework));
        if is_entry {
            Some(Standing::Entry)
        } else if compilation.is_runnable && (is_android || is_own || is_static_value || compilation.is_exported) {
            Some(Standing::Fallback)
        } else {
            is_own.then_some(Standing::LastResort)
        }
    }

    /// A top-level function that runs only if code names it, in a build that nothing outside can call into.
    pub fn needs_caller(&self, function: &Symbol, compilation: CompilationId) -> bool {
        let compilation = &self.sources.layout.compilations[compilation.0 as usize];
        compilation.is_runnable
            && !compilation.is_exported
            && function.kind() == DeclarationKind::Function
            && function.name() != name!("main")
            && function.parent().is_none()
            && function.declaration().annotations.is_empty()
            && function.declaration().receiver.is_none()
    }
}

/// Swift's tests and Compose's previews get their starters from production code, and name them for it.
pub(super) fn is_named_for_tests(caller: &Symbol, holder: &Symbol) -> bool {
    holder.file().source.package.as_str() != super::CONFIGURED_PACKAGE
        && [caller.name(), holder.name()].iter().any(|name| has_test_word(name.as_str()))
}

fn has_test_word(name: &str) -> bool {
    let ends_word = |rest: &str| !rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase);
    let has = |word: &str| name.match_indices(word).any(|(at, _)| ends_word(&name[at + word.len()..]));
    let starts_with = |word: &str| name.strip_prefix(&word.to_lowercase()).is_some_and(ends_word);
    ["Test", "Testing", "E2E", "Mock", "Fake", "Preview"].into_iter().any(|word| has(word) || starts_with(word))
}

/// Drops the entries that better ones make needless.
pub(super) fn keep_applications(mut entries: Vec<Entry>, layout: &Layout) -> Vec<Entry> {
    let (mut best_of_start, mut best_of_container) = (FxHashMap::default(), FxHashMap::default());
    for entry in &entries {
        let of_start = best_of_start.entry((entry.compilation, entry.start.id)).or_insert(entry.standing);
        let of_container =
            best_of_container.entry((entry.compilation, entry.start.container)).or_insert(entry.standing);
        (*of_start, *of_container) = (entry.standing.max(*of_start), entry.standing.max(*of_container));
    }
    let adds = |entry: &Entry| entry.start.if_running == IfRunning::AddsModules;
    let installed: FxHashSet<_> =
        entries.iter().filter(|entry| !adds(entry)).map(|entry| (entry.compilation, entry.start.container)).collect();
    entries.retain(|entry| !adds(entry) || !installed.contains(&(entry.compilation, entry.start.container)));
    let has_application = entries.iter().any(|entry| entry.standing > Standing::LastResort);
    let mut units = FxHashMap::default();
    entries.retain(|entry| {
        let is_outranked = match entry.standing {
            Standing::LastResort => has_application,
            Standing::Fallback => best_of_container[&(entry.compilation, entry.start.container)] > Standing::Fallback,
            _ => best_of_start[&(entry.compilation, entry.start.id)] > entry.standing,
        };
        // Several ways into the same start with the same modules are one application.
        !is_outranked
            && *units.entry((entry.compilation, entry.start.id, entry.core)).or_insert(entry.version.unit)
                == entry.version.unit
    });
    let all = entries.clone();
    let compilation = |entry: &Entry| &layout.compilations[entry.compilation.0 as usize];
    // A starter is shared code if an application of the same platform calls it, and gives it what it lacks or builds on it.
    let completes = |other: &Entry, entry: &Entry| {
        let (own, others) = (compilation(entry), compilation(other));
        let builds_on = own.project != others.project
            && own.source_sets.first().is_some_and(|set| others.source_sets.contains(set));
        other.start.id == entry.start.id
            && !other.needs_modules
            && own.platform == others.platform
            && (entry.needs_modules || builds_on)
    };
    entries.retain(|entry| {
        !(entry.needs_modules || entry.is_presumed) || !all.iter().any(|other| completes(other, entry))
    });
    entries
}
