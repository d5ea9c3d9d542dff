//! The declarations of an application that run although no code names them.

use kotlin::index::{Read, View};
use kotlin::resolve::Resolver;
use kotlin::semantics::{Symbol, Type, written_name};
use kotlin::syntax::{DeclarationKind, Language, Modifiers};
use rustc_hash::FxHashSet;

use super::Application;
use super::entry_facts::manifest_classes;
use crate::build::{Compilation, Origin};
use crate::koin::{self, Relevant};
use crate::sources::Sources;
use crate::{Name, name};

/// A framework makes the subclasses of the library classes whose names end like this, from resources that are not read.
const FRAMEWORK_MADE: &[&str] =
    &["Worker", "Fragment", "FragmentCompat", "View", "Layout", "Preference", "GlideModule", "ActionCallback"];

pub(super) struct Roots<'a> {
    sources: &'a Sources,
    resolver: Resolver<'a>,
    view: &'a View,
    compilation: &'a Compilation,
    /// The manifests' classes.
    components: FxHashSet<Name>,
    /// The application's outermost caller, and its holder.
    own: [Option<Name>; 2],
    /// The outermost callers of the compilation's other applications.
    rivals: FxHashSet<Name>,
    /// Swift, JavaScript or the users of a library can call what is public.
    is_open: bool,
}

impl<'a> Roots<'a> {
    pub fn new(sources: &'a Sources, views: &'a [View], application: &Application, all: &[Application]) -> Self {
        let view = &views[application.compilation.0 as usize];
        let compilation = &sources.layout.compilations[application.compilation.0 as usize];
        let (class, components) = manifest_classes(&sources.layout, compilation);
        let own = application.callers.first().copied();
        let others = all.iter().filter(|it| it.compilation == application.compilation && it.start != application.start);
        let is_main = own.is_some_and(|own| own.simple_name() == "main");
        Self {
            sources,
            resolver: koin::resolver(sources, view),
            view,
            compilation,
            components: components.chain(class).collect(),
            own: [own, Some(application.holder)],
            rivals: others.filter(|_| is_main).filter_map(|other| other.callers.first().copied()).collect(),
            is_open: compilation.is_exported || (!compilation.is_runnable && !is_main),
        }
    }

    pub fn into_reads(self) -> FxHashSet<Read> {
        self.resolver.trace.reads
    }

    /// Whether a declaration is part of the application at all.
    pub fn compiles(&self, symbol: &Symbol) -> bool {
        symbol.file().source_set.is_some_and(|set| self.view.sees(set))
    }

    /// Whether something other than the repository's code can run a declaration.
    pub fn is_root(&mut self, symbol: &Symbol<'a>) -> bool {
        let (sources, file) = (self.sources, symbol.file());
        let around = || std::iter::successors(Some(symbol), |inner| inner.parent());
        let is_public = !around().any(|it| it.has(Modifiers::PRIVATE | Modifiers::INTERNAL) || it.is_previewed());
        let is_own = file.source_set.is_some_and(|set| sources.project_id(set) == self.compilation.project);
        let receiver = symbol.declaration().receiver.as_deref();
        // Ktor's configuration file names the modules to run.
        let is_launched =
            symbol.name() == name!("main") || receiver.is_some_and(|it| written_name(it) == "Application");
        (self.is_open && is_public)
            || self.components.contains(&symbol.qualified())
            || self.own.contains(&Some(symbol.qualified()))
            || (is_own && is_launched && !self.rivals.contains(&symbol.qualified()))
            || sources.is_compiled(file)
            || is_built_by_koin(symbol)
            || library_ancestors(&mut self.resolver, symbol, sources).any(|name| is_framework_made(&name))
    }

    /// Whether a declaration runs, once its class is used, without being named.
    pub fn needs_no_mention(&mut self, symbol: &Symbol<'a>) -> bool {
        let Some(class) = symbol.parent() else { return symbol.has(Modifiers::OPERATOR) };
        let declaration = symbol.declaration();
        match symbol.kind() {
            DeclarationKind::Constructor | DeclarationKind::Initializer | DeclarationKind::EnumEntry => true,
            DeclarationKind::Property if declaration.getter.is_none() => true,
            DeclarationKind::Property | DeclarationKind::Function => {
                // Kotlin calls Java's getters as properties, and Java need not mark its overrides. A layout can name
                // a function of its activity.
                symbol.file().source.language == Language::Java
                    || symbol.has(Modifiers::OPERATOR)
                    || (self.components.contains(&class.qualified()) && !symbol.has(Modifiers::PRIVATE))
                    || (!declaration.annotations.is_empty() && !symbol.is_composable())
                    || (symbol.has(Modifiers::OVERRIDE) && self.may_override_library(symbol, class))
            }
            _ => false,
        }
    }

    /// Only a library calls the override of its own member.
    fn may_override_library(&mut self, member: &Symbol<'a>, class: &Symbol<'a>) -> bool {
        let ancestors = self.resolver.supertypes(&Type::of(class));
        let mut own = ancestors.iter().filter_map(Type::symbol).filter(|it| !is_library(it, self.sources));
        own.all(|it| self.resolver.own_members(it, member.name()).iter().all(|found| found.has(Modifiers::OVERRIDE)))
    }
}

/// The simple names of the libraries' classes that a class extends, at any distance.
pub(super) fn library_ancestors<'a>(
    resolver: &mut Resolver<'a>,
    class: &Symbol<'a>,
    sources: &Sources,
) -> std::vec::IntoIter<String> {
    let ancestors = if class.is_class() { resolver.supertypes(&Type::of(class)) } else { Vec::new() };
    let libraries = ancestors.iter().filter(|ancestor| ancestor.symbol().is_none_or(|it| is_library(it, sources)));
    libraries.map(|ancestor| ancestor.simple_name().to_owned()).collect::<Vec<_>>().into_iter()
}

fn is_library(symbol: &Symbol, sources: &Sources) -> bool {
    sources.project_of(symbol.file()).origin != Origin::Sources
}

fn is_framework_made(ancestor: &str) -> bool {
    FRAMEWORK_MADE.iter().any(|ending| ancestor.ends_with(ending))
}

/// Generated code builds an annotated class, and calls an annotated function.
fn is_built_by_koin(symbol: &Symbol) -> bool {
    !symbol.declaration().annotations.is_empty()
        && (symbol.is_class() || (symbol.parent().is_none() && !symbol.is_composable()))
        && symbol.file().relevance().is_some_and(|relevance| relevance.has_annotations)
}
