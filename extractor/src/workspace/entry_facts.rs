//! States the ways to start Koin as facts, from which `rules/apps/` picks the applications.

use kotlin::index::View;
use kotlin::semantics::{Symbol, written_name};
use kotlin::syntax::{DeclarationKind, Modifiers, TypeRef, TypeShape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Entry;
use super::graphs::compilation_name;
use super::start_paths::{Dependencies, Run, StartPath};
use super::startup::{EntryParts, Startup, is_confined};
use crate::build::{Compilation, CompilationId, Layout, Platform, ProjectId, SourceSetId, is_test_declaration};
use crate::koin::IfRunning;
use crate::sources::Sources;
use crate::usages::Usages;
use crate::{Description, Fact, Name, Place, Relation, fact, name, test_code};

#[derive(Default)]
pub(super) struct Stated {
    pub facts: Vec<Fact>,
    pub entries: Vec<Entry>,
    pub descriptions: FxHashMap<Name, Description>,
}

impl Stated {
    pub fn describe(&mut self, id: Name, place: Place, label: Name) {
        self.descriptions.insert(id, Description { id, place, label, parameter: None });
    }

    /// Gives the symbol's id.
    pub fn describe_symbol(&mut self, symbol: &Symbol, sources: &Sources) -> Name {
        let id = Name::new(symbol.id(sources));
        self.describe(id, symbol.place(), symbol.name());
        id
    }
}

pub(super) fn state<'a>(
    usages: &mut Usages<'a>,
    views: &'a [View],
    paths: &[StartPath<'a>],
    dependencies: &mut Dependencies,
) -> Stated {
    let (sources, startup) = (usages.sources, Startup::new(usages, views));
    let mut writer = Writer { sources, startup, apple_only: apple_only(&sources.layout), stated: Stated::default() };
    writer.add_compilations(paths.iter().map(|path| path.compilation).collect());
    let mut ids = Vec::new();
    for path in paths {
        let id = writer.add_path(path);
        writer.stated.facts.extend(path.outer.iter().map(|&outer| fact!(OuterPath { path: id, outer: ids[outer] })));
        ids.push(id);
    }
    writer.startup.add_order(&mut writer.stated);
    dependencies.reads.extend(writer.startup.reads);
    dependencies.files =
        writer.stated.descriptions.values().map(|it| it.place.file).chain(writer.startup.files).collect();
    writer.stated.facts.sort_unstable();
    writer.stated.facts.dedup();
    writer.stated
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

/// The source sets for Apple alone, of which the build is not seen to make anything.
fn apple_only(layout: &Layout) -> FxHashSet<SourceSetId> {
    let (unused, others): (Vec<_>, Vec<_>) =
        layout.compilations.iter().partition(|it| it.platform == Platform::Apple && !it.is_runnable);
    if unused.is_empty() {
        return FxHashSet::default();
    }
    let sets =
        |all: Vec<&Compilation>| all.into_iter().flat_map(|it| &it.source_sets).copied().collect::<FxHashSet<_>>();
    &sets(unused) - &sets(others)
}

struct Writer<'a, 'b> {
    startup: Startup<'a, 'b>,
    sources: &'a Sources,
    apple_only: FxHashSet<SourceSetId>,
    stated: Stated,
}

impl<'a> Writer<'a, '_> {
    fn compilation(&self, id: CompilationId) -> (Name, &'a Compilation) {
        let compilation = &self.sources.layout.compilations[id.0 as usize];
        (Name::new(&compilation_name(&self.sources.layout, compilation)), compilation)
    }

    fn add_compilations(&mut self, ids: FxHashSet<CompilationId>) {
        let projects = (0..).map(ProjectId).zip(&self.sources.layout.projects).filter(|(_, it)| !it.supports_tests);
        let seen = projects.flat_map(|(id, project)| project.sees.iter().copied().filter(move |seen| *seen != id));
        let dependencies: FxHashSet<_> = seen.collect();
        for &id in &ids {
            self.startup.add_compilation(id, self.compilation(id).0, &mut self.stated);
        }
        let all: Vec<_> = ids.into_iter().map(|id| self.compilation(id)).collect();
        let mut by_first_set = FxHashMap::<_, Vec<_>>::default();
        all.iter().for_each(|it| by_first_set.entry(it.1.source_sets.first()).or_default().push(it));

        for &(id, compilation) in &all {
            let project = self.sources.project(compilation.project);
            let platform = Name::new(&format!("{:?}", compilation.platform).to_lowercase());
            self.stated.facts.push(fact!(Compilation { compilation: id, project: project.name, platform }));
            let marks = marks([
                (compilation.is_runnable, "runnable"),
                (compilation.is_exported, "exported"),
                (dependencies.contains(&compilation.project), "dependency"),
                (project.supports_tests, "test-support"),
            ]);
            self.stated.facts.extend(marks.map(|mark| fact!(CompilationMark { compilation: id, mark })));
            let included = compilation.source_sets.iter().filter_map(|set| by_first_set.get(&Some(set))).flatten();
            let included = included.filter(|(_, other)| other.project != compilation.project);
            self.stated.facts.extend(included.map(|(other, _)| fact!(CompiledInto { compilation: *other, other: id })));
        }
    }

    fn add_path(&mut self, path: &StartPath<'a>) -> Name {
        let (compilation, _) = self.compilation(path.compilation);
        let chain: Vec<_> = path.chain.iter().rev().map(|symbol| symbol.id(self.sources)).collect();
        let id = Name::new(&format!("{compilation} {}", chain.join(">")));
        let outermost = path.function();
        let function = self.add_declaration(outermost);
        self.stated.describe(id, outermost.place(), Name::new(&format!("path from {}", outermost.name())));
        self.stated.facts.push(fact!(StartPath { path: id, compilation, function }));
        self.stated
            .facts
            .extend(path.is_unused.then(|| fact!(DeclarationMark { declaration: function, mark: name!("unused") })));
        path.runs.iter().for_each(|run| self.add_entries(id, path, run));
        id
    }

    fn add_entries(&mut self, path_id: Name, path: &StartPath<'a>, Run { holder, version }: &Run<'a>) {
        let holder_id = self.add_declaration(holder);
        let (compilation_id, compilation) = self.compilation(path.compilation);
        let (application, mut components) = manifest_classes(&self.sources.layout, compilation);
        let elements = marks([
            (application == Some(holder.qualified()), "application"),
            (components.any(|component| component == holder.qualified()), "component"),
        ]);
        self.stated.facts.extend(
            elements.map(|element| fact!(ManifestClass { compilation: compilation_id, class: holder_id, element })),
        );

        let is_main = path.function().name() == name!("main");
        let core = path.chain.iter().find(|it| takes_nothing(it)).filter(|_| !is_main).unwrap_or(holder).qualified();
        for (index, start) in version.output.starts.iter().enumerate() {
            let id = Name::new(&format!("{path_id} in {holder_id}#{index}"));
            let if_running = match start.if_running {
                IfRunning::Fails => name!("fails"),
                IfRunning::Reuses => name!("reuses"),
                IfRunning::AddsModules => name!("adds"),
            };
            self.stated.describe(id, holder.place(), Name::new(&format!("entry in {}", holder.name())));
            self.stated.facts.extend([
                fact!(Entry { entry: id, path: path_id, holder: holder_id, start: start.id }),
                fact!(EntryRun { entry: id, unit: version.unit, core, position: self.stated.entries.len() as i32 }),
                fact!(StartCall { start: start.id, container: start.container, if_running }),
            ]);
            let call = version.output.descriptions.iter().find(|description| description.id == start.id);
            self.stated.descriptions.extend(call.map(|call| (call.id, call.clone())));
            let (call, is_global) =
                (call.map(|it| it.place.span).unwrap_or_default(), start.container == name!("global"));
            let has_conditions = version.output.facts.iter().any(|fact| fact.relation == Relation::IncludedIf);
            let parts =
                EntryParts { id, path, holder, start: start.id, index: index as u32, call, is_global, has_conditions };
            let traced = self.startup.add_entry(&parts, &mut self.stated);
            self.stated.entries.push(Entry {
                traced,
                id,
                compilation: path.compilation,
                version: version.clone(),
                start: start.clone(),
                callers: path.chain.iter().rev().map(Symbol::qualified).collect(),
                holder: holder.qualified(),
            });
        }
    }

    fn add_declaration(&mut self, symbol: &Symbol<'a>) -> Name {
        let id = self.stated.describe_symbol(symbol, self.sources);
        let (file, declaration) = (symbol.file(), symbol.declaration());
        let has_test_name = is_test_declaration(symbol.name().as_str());
        let project = self.sources.project_of(file);
        let mut around = std::iter::successors(Some(symbol), |inner| inner.parent());
        let marks = marks([
            (symbol.kind() == DeclarationKind::Function, "function"),
            (symbol.parent().is_none(), "top-level"),
            (is_static(symbol), "static"),
            (around.any(|it| it.has(Modifiers::PRIVATE | Modifiers::INTERNAL)), "hidden"),
            (symbol.has(Modifiers::OVERRIDE), "override"),
            (!declaration.annotations.is_empty(), "annotated"),
            (symbol.is_composable(), "composable"),
            (symbol.is_previewed(), "preview"),
            (crate::is_generated(&file.source.text), "generated"),
            (file.source.package.as_str() == super::CONFIGURED_PACKAGE, "configured"),
            (file.source_set.is_some_and(|set| self.apple_only.contains(&set)), "apple-only"),
            (takes_modules(symbol), "takes-modules"),
            (project.supports_tests, "test-support"),
            (has_test_name && !test_code::has_production_user(symbol, self.startup.usages()), "test-name"),
            (is_confined(symbol), "confined"),
        ]);
        self.stated.facts.extend(marks.map(|mark| fact!(DeclarationMark { declaration: id, mark })));
        self.stated.facts.push(fact!(Declaration { declaration: id, name: symbol.name(), project: project.name }));
        let receiver = declaration.receiver.as_deref().map(|receiver| Name::new(written_name(receiver)));
        self.stated.facts.extend(receiver.map(|receiver| fact!(ExtensionReceiver { declaration: id, name: receiver })));
        id
    }
}

pub(super) fn marks<const N: usize>(all: [(bool, &'static str); N]) -> impl Iterator<Item = Name> {
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| Name::new(mark))
}

fn is_static(symbol: &Symbol) -> bool {
    symbol.parent().is_none_or(|class| class.kind() == DeclarationKind::Object)
}

fn takes_nothing(function: &Symbol) -> bool {
    function.declaration().parameters.is_empty() && function.declaration().receiver.is_none() && is_static(function)
}

/// Whether a caller must pass a module, a configuration, or something that gives one.
fn takes_modules(function: &Symbol) -> bool {
    fn names_module(written: &TypeRef) -> bool {
        match &written.shape {
            TypeShape::Named { arguments, .. } => {
                ["Module", "Koin"].iter().any(|word| written_name(written).contains(word))
                    || arguments.iter().any(names_module)
            }
            TypeShape::Function { receiver, parameters, result, .. } => {
                receiver.iter().chain([result]).map(Box::as_ref).chain(parameters).any(names_module)
            }
            TypeShape::Star => false,
        }
    }
    let required = function.declaration().parameters.iter().filter(|it| it.default.is_none() && !it.vararg);
    required.filter_map(|parameter| parameter.declared_type.as_ref()).any(names_module)
}
