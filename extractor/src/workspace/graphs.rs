//! The facts about applications and libraries: which units each one compiles, and how it starts.

use kotlin::index::View;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Discovery, Entry};
use super::links::{Link, Links, diff};
use super::{Application, Options};
use crate::build::{Compilation, CompilationId, Layout, Origin, ProjectId, SourceSetId, Version};
use crate::koin::Start;
use crate::sources::Sources;
use crate::{Fact, FactChange, Name, fact};

/// Assumed where the build names no version.
const NEWEST_KOIN: Version = Version(4, 2, 2);

#[derive(Default)]
pub(super) struct Graphs {
    pub applications: Vec<Application>,
    pub test_starters: Vec<Name>,
    /// The names and entries of the applications that are checked.
    chosen: Vec<(Name, usize)>,
    libraries: Vec<CompilationId>,
    /// By source set: the compilations under whose views its files are linked.
    compilations: Vec<Vec<CompilationId>>,
    facts: Vec<Fact>,
}

pub(super) fn compilation_name(layout: &Layout, compilation: &Compilation) -> String {
    let project = layout.projects[compilation.project.0 as usize].name;
    if compilation.variant.is_empty() { project.to_string() } else { format!("{project} [{}]", compilation.variant) }
}

/// An application is named by its compilation, and where that has several, by its outermost caller too.
fn application_names(layout: &Layout, entries: &[Entry]) -> Vec<Name> {
    let mut counts = FxHashMap::<CompilationId, usize>::default();
    let is_configured = |entry: &Entry| entry.holder.as_str().starts_with(super::CONFIGURED_PACKAGE);
    entries
        .iter()
        .for_each(|entry| *counts.entry(entry.compilation).or_default() += usize::from(!is_configured(entry)));
    let mut uses = FxHashMap::<String, usize>::default();
    let names = entries.iter().map(|entry| {
        let mut name = compilation_name(layout, &layout.compilations[entry.compilation.0 as usize]);
        if counts[&entry.compilation] > 1 || is_configured(entry) {
            let simple = Some(entry.holder.simple_name()).filter(|simple| *simple != "main");
            name = format!("{name} {}", simple.unwrap_or(entry.holder.as_str()));
        }
        let used = uses.entry(name.clone()).or_default();
        *used += 1;
        Name::new(&if *used == 1 { name } else { format!("{name} ({used})") })
    });
    names.collect()
}

impl Graphs {
    pub fn compilations_of(&self, source_set: SourceSetId) -> &[CompilationId] {
        &self.compilations[source_set.0 as usize]
    }

    /// Picks the applications and libraries to check. Tells whether files must be linked under other views.
    pub fn select(&mut self, sources: &Sources, discovery: &Discovery, options: &Options) -> bool {
        let layout = &sources.layout;
        let all = || (0..).map(CompilationId).zip(&layout.compilations);
        let entries = if options.module.is_some() { &[][..] } else { &discovery.entries };
        let is_chosen = |name: Name| {
            options.applications.is_empty()
                || options.applications.iter().any(|part| name.as_str().to_lowercase().contains(&part.to_lowercase()))
        };
        let is_set_aside = |(name, index): &(Name, usize)| {
            discovery.test_only.contains(&entries[*index].id) && !options.expected.iter().any(|it| it == name.as_str())
        };
        let (set_aside, others): (Vec<_>, Vec<_>) =
            application_names(layout, entries).into_iter().zip(0..).partition(is_set_aside);
        self.test_starters = set_aside.into_iter().map(|(name, _)| name).collect();
        self.chosen = others.into_iter().filter(|(name, _)| is_chosen(*name)).collect();
        self.chosen.sort_by_key(|(name, _)| name.as_str());
        let running: FxHashSet<_> = self.chosen.iter().map(|(_, entry)| entries[*entry].compilation).collect();
        let used = running.iter().flat_map(|id| &layout.compilations[id.0 as usize].source_sets);
        let used: FxHashSet<ProjectId> = used.map(|&set| sources.project_id(set)).collect();
        let is_asked =
            |project| options.project.as_ref().is_none_or(|name| sources.project(project).name.as_str() == name);
        self.chosen.retain(|(_, entry)| is_asked(layout.compilations[entries[*entry].compilation.0 as usize].project));
        let is_library = |project| {
            options.applications.is_empty()
                && is_asked(project)
                && !used.contains(&project)
                && !sources.project(project).supports_tests
        };
        self.libraries = all().filter(|(_, compilation)| is_library(compilation.project)).map(|(id, _)| id).collect();

        let mut compilations = vec![Vec::new(); layout.source_sets.len()];
        for (id, compilation) in all()
            .filter(|(id, compilation)| options.generates || running.contains(id) || is_library(compilation.project))
        {
            compilation.source_sets.iter().for_each(|set| compilations[set.0 as usize].push(id));
        }
        // What nothing runs is still linked, so that its lookups are counted.
        for (id, compilation) in all() {
            for set in compilation.source_sets.iter().filter(|&&set| sources.project_id(set) == compilation.project) {
                if compilations[set.0 as usize].is_empty() && !sources.project(compilation.project).supports_tests {
                    compilations[set.0 as usize].push(id);
                }
            }
        }
        std::mem::replace(&mut self.compilations, compilations) != self.compilations
    }

    pub fn update(
        &mut self,
        sources: &Sources,
        views: &[View],
        discovery: &Discovery,
        links: &Links,
        options: &Options,
        changes: &mut Vec<FactChange>,
    ) {
        let mut writer = Writer::new(sources, views, links);
        self.applications.clear();
        let (mut graphs, mut containers) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for entry in self.chosen.iter().map(|(_, index)| &discovery.entries[*index]) {
            containers.entry(entry.compilation).or_default().push(entry.start.container);
        }
        for &(name, index) in &self.chosen {
            let entry = &discovery.entries[index];
            let containers = &containers[&entry.compilation];
            let Start { id, calls, .. } = &entry.start;
            let signature = (writer.signature(entry.compilation), entry.version.unit, id, calls, containers);
            let graph = *graphs.entry(signature).or_insert_with(|| writer.add_graph(name, entry));
            writer
                .facts
                .extend([fact!(Application { name, graph }), fact!(ApplicationEntry { name, entry: entry.id })]);
            let Compilation { project, variant, variant_parts, .. } = writer.compilation(entry.compilation);
            writer.facts.push(fact!(ApplicationBuild {
                graph,
                project: sources.project(*project).name,
                variant: Name::new(variant)
            }));
            if let Some((build_type, flavors)) = variant_parts.split_last() {
                writer.facts.push(fact!(BuildType { graph, name: Name::new(build_type) }));
                writer.facts.extend(flavors.iter().map(|flavor| fact!(Flavor { graph, name: Name::new(flavor) })));
            }
            writer.annotated.extend(
                entry
                    .version
                    .uses_annotations()
                    .then(|| sources.layout.compilations[entry.compilation.0 as usize].project),
            );
            self.applications.push(Application {
                name,
                graph,
                entry: entry.id,
                compilation: entry.compilation,
                start: entry.start.id,
                callers: entry.callers.clone(),
                holder: entry.holder,
            });
        }
        writer.add_libraries(&self.libraries);
        writer.add_projects();
        if options.generates {
            writer.add_compilations();
        }
        writer.facts.extend(options.module.as_deref().map(|module| fact!(ChosenModule { text: Name::new(module) })));
        let old = std::mem::replace(&mut self.facts, writer.facts);
        diff(old, self.facts.clone(), changes);
    }
}

/// The files of a source set that say something about Koin.
#[derive(Default)]
struct Units<'a> {
    /// Those that are the same under every view.
    shared: Vec<Name>,
    versioned: Vec<&'a Link>,
}

struct Writer<'a> {
    sources: &'a Sources,
    views: &'a [View],
    units: FxHashMap<SourceSetId, Units<'a>>,
    /// The projects that have annotations, or discover those of others.
    annotated: FxHashSet<ProjectId>,
    facts: Vec<Fact>,
}

impl<'a> Writer<'a> {
    fn new(sources: &'a Sources, views: &'a [View], links: &'a Links) -> Self {
        let mut writer =
            Self { sources, views, units: FxHashMap::default(), annotated: FxHashSet::default(), facts: Vec::new() };
        for (file, link) in links.of_files().filter(|(_, link)| link.versions.iter().any(|version| version.has_facts()))
        {
            let Some(source_set) = sources.file(file).source_set else { continue };
            let units = writer.units.entry(source_set).or_default();
            match &link.versions[..] {
                [only] => units.shared.push(only.unit),
                _ => units.versioned.push(link),
            }
            if link.versions.iter().any(|version| version.uses_annotations()) {
                writer.annotated.insert(sources.project_id(source_set));
            }
        }
        writer
    }

    fn compilation(&self, id: CompilationId) -> &'a Compilation {
        &self.sources.layout.compilations[id.0 as usize]
    }

    fn versioned_units(&self, id: CompilationId) -> Vec<Name> {
        let links = self
            .compilation(id)
            .source_sets
            .iter()
            .filter_map(|set| self.units.get(set))
            .flat_map(|units| &units.versioned);
        let mut units: Vec<_> =
            links.filter_map(|link| Some(link.version_for(&self.views[id.0 as usize])?.unit)).collect();
        units.sort_unstable();
        units
    }

    /// Equal for compilations that have the same Koin code.
    fn signature(&self, id: CompilationId) -> (ProjectId, Vec<SourceSetId>, Vec<Name>) {
        let compilation = self.compilation(id);
        let mut source_sets: Vec<_> =
            compilation.source_sets.iter().copied().filter(|set| self.units.contains_key(set)).collect();
        source_sets.sort_unstable();
        (compilation.project, source_sets, self.versioned_units(id))
    }

    fn add_view(&mut self, view: Name, id: CompilationId) {
        let compilation = self.compilation(id);
        let shared = compilation
            .source_sets
            .iter()
            .filter_map(|set| self.units.get(set))
            .flat_map(|units| units.shared.iter().copied());
        let units: Vec<_> = shared.chain(self.versioned_units(id)).collect();
        self.facts.extend(units.into_iter().map(|unit| fact!(Compiles { view, unit })));
        let projects: FxHashSet<_> = compilation
            .source_sets
            .iter()
            .map(|&set| self.sources.project_id(set))
            .chain([compilation.project])
            .collect();
        let projects = || projects.iter().map(|&project| self.sources.project(project));
        let Version(major, minor, patch) = self.sources.layout.koin_version(compilation).unwrap_or(NEWEST_KOIN);
        self.facts.push(fact!(KoinVersion {
            view,
            version: i32::from(major) * 10_000 + i32::from(minor.min(99)) * 100 + i32::from(patch.min(99))
        }));
        let absent = projects().flat_map(|project| &project.absent_dependencies);
        self.facts.extend(absent.map(|absent| fact!(AbsentProject { view, name: Name::new(absent) })));
    }

    fn add_graph(&mut self, graph: Name, entry: &Entry) -> Name {
        self.add_view(graph, entry.compilation);
        self.facts.push(fact!(Compiles { view: graph, unit: entry.version.unit }));
        self.facts
            .extend((0..).zip(&entry.start.calls).map(|(position, &call)| fact!(Starts { graph, call, position })));
        self.facts.extend(entry.start.options.iter().map(|&option| fact!(Option { graph, name: option })));
        graph
    }

    fn add_libraries(&mut self, libraries: &[CompilationId]) {
        let mut seen = FxHashSet::default();
        for &id in libraries {
            let compilation = self.compilation(id);
            let has_own_units = compilation
                .source_sets
                .iter()
                .any(|&set| self.sources.project_id(set) == compilation.project && self.units.contains_key(&set));
            if has_own_units && seen.insert(self.signature(id)) {
                let view = Name::new(&compilation_name(&self.sources.layout, compilation));
                self.add_view(view, id);
                self.facts.push(fact!(Library { view, project: self.sources.project(compilation.project).name }));
            }
        }
    }

    /// What each compilation sees, for the generator.
    fn add_compilations(&mut self) {
        for (number, compilation) in (0..).zip(&self.sources.layout.compilations) {
            let sets = compilation.source_sets.iter().filter_map(|set| self.units.get(set));
            let shared = sets.flat_map(|units| units.shared.iter().copied());
            let units: Vec<_> = shared.chain(self.versioned_units(CompilationId(number as u32))).collect();
            self.facts.extend(units.into_iter().map(|unit| fact!(CompilationUnit { compilation: number, unit })));
            self.facts.push(fact!(CompilationProject {
                compilation: number,
                project: self.sources.project(compilation.project).name
            }));
        }
    }

    fn add_projects(&mut self) {
        let starting = self
            .sources
            .layout
            .source_sets
            .iter()
            .zip(0..)
            .filter(|(_, id)| self.units.contains_key(&SourceSetId(*id)));
        let with_koin: FxHashSet<_> =
            starting.map(|(set, _)| set.project).chain(self.annotated.iter().copied()).collect();
        for project in with_koin.iter().map(|&id| self.sources.project(id)) {
            let seen = project.sees.iter().filter(|seen| with_koin.contains(seen));
            self.facts.extend(
                seen.map(|&seen| fact!(ProjectSees { project: project.name, other: self.sources.project(seen).name })),
            );
            self.facts
                .extend((project.origin == Origin::Classes).then(|| fact!(CompiledProject { project: project.name })));
            if project.koin.artifacts_complete {
                self.facts.push(fact!(ArtifactsKnown { project: project.name }));
                let artifacts = project.koin.artifacts.iter().filter_map(|artifact| artifact.rsplit(':').next());
                self.facts.extend(
                    artifacts.map(|artifact| fact!(Artifact { project: project.name, name: Name::new(artifact) })),
                );
            }
        }
    }
}
