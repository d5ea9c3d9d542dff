//! Puts a layout together from what the build files declare and the folders hold.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compilations::{self, SetsByName};
use super::declared::{Declared, Kind, Role};
use super::files::{Files, is_output};
use super::folders::{self, Found};
use super::graph::Graph;
use super::variant::MAX_VARIANTS;
use super::{
    KoinSetup, Layout, Manifest, Processor, Project, ProjectId, SourceSet, SourceSetId, UnreadProject, Version, amper,
    gradle, imports, koin_setup, manifest, maven, path, programs, shape,
};
use crate::Name;

pub fn layout(files: &Files<'_>) -> Layout {
    let mut layout = Layout::default();
    let mut projects = declared_projects(files, &mut layout.notes);
    let mut found = folders::find(&mut projects, files);
    let unused: Vec<_> = projects
        .par_iter_mut()
        .zip(&mut found.sets)
        .flat_map_iter(|(it, sets)| shape::complete(it, sets, files))
        .collect();
    found.excluded.extend(unused);
    let sets = add_source_sets(&mut layout, &mut projects, &found, files);

    let mut graph = Graph::resolve(&projects, files);
    let sources = files.sources.par_iter().filter_map(|&(file, source)| Some((layout.source_set_of(file)?, source)));
    let sources: Vec<_> = sources.collect();
    imports::infer(&mut projects, &mut graph, &layout.source_sets, &sources);
    hand_down_variant_choices(&mut projects, &graph);
    layout.compilations = compilations::plan(&projects, &sets, &graph);
    drop_uncompiled_folders(&mut layout);
    for compilation in &mut layout.compilations {
        let project = &projects[compilation.project.0 as usize];
        if project.role == Role::Loose
            && project.kind == Kind::Android
            && layout.source_sets.iter().all(|it| it.manifest.is_none())
        {
            compilation.platform = super::Platform::Jvm;
        }
    }
    let mains = files.sources.par_iter().filter_map(|&(file, source)| {
        let set = layout.source_set_of(file)?;
        programs::main_function(source).map(|_| (set, file))
    });
    let mains: Vec<_> = mains.collect();
    let has_main = |index| mains.iter().any(|(set, _)| layout.source_sets[set.0 as usize].project.0 as usize == index);
    let supports_tests = graph.test_support(&projects, |index| !sets[index].is_empty(), has_main);
    layout.programs = programs::list(&layout, &projects, &mains);
    note_what_may_go_unchecked(&mut layout, &projects, files);
    layout.koin_versions = projects.iter().map(koin_setup::declared_version).collect();
    for (used, users) in (0..).map(ProjectId).zip(&graph.tested_with) {
        layout.test_dependencies.extend(users.iter().map(|&user| (ProjectId(user as u32), used)));
    }
    layout.projects = describe(projects, graph, supports_tests);
    layout.flaws = files.flaws();
    layout
}

fn hand_down_variant_choices(projects: &mut [Declared], graph: &Graph) {
    for library in 0..projects.len() {
        let strategies = projects[library].variants.defaults.strategies.clone();
        if projects[library].role == Role::Library && !strategies.is_empty() {
            let edges: Vec<Vec<_>> = graph.edges.iter().map(|edges| edges.iter().collect()).collect();
            for below in graph.runs_with(library, graph.edges[library].iter(), |it| &edges[it]).into_iter().skip(1) {
                projects[below].variants.chosen_by_libraries.extend(strategies.iter().cloned());
            }
        }
    }
}

fn note_what_may_go_unchecked(layout: &mut Layout, projects: &[Declared], files: &Files<'_>) {
    for (id, project) in (0..).map(ProjectId).zip(projects) {
        let build_file = || project.build_file.clone().unwrap_or_else(|| project.folder.clone());
        if project.variants.exceeds_limit() {
            layout
                .refusals
                .push(format!("{}: the project has more than {MAX_VARIANTS} Android variants", build_file()));
        }
        let is_unread = !files.has_any_in(&project.folder) && !is_output(&project.folder);
        let included_by = project.included_by.clone().filter(|_| is_unread);
        layout.unread_projects.extend(included_by.map(|included_by| UnreadProject { project: id, included_by }));
    }
}

/// One project for each folder, in the order of the folders.
pub(super) fn declared_projects(files: &Files<'_>, notes: &mut Vec<String>) -> Vec<Declared> {
    let mut projects = gradle::read(files, notes);
    let taken: FxHashSet<_> = projects.iter().filter(|it| !it.unknowns.structure).map(|it| it.folder.clone()).collect();
    projects.extend(maven::read(files, |folder| taken.contains(folder)));
    projects.extend(amper::read(files, |folder| taken.contains(folder)));
    // Of two builds that include one folder, the one that it lies in, and then the nearer, owns it.
    let rank = |it: &Declared| (path::below(&it.build, &it.folder).is_none(), it.unknowns.structure, it.build.len());
    projects.sort_by(|left, right| left.folder.cmp(&right.folder).then_with(|| rank(left).cmp(&rank(right))));
    projects.dedup_by(|dropped, kept| {
        let is_same = dropped.folder == kept.folder;
        if is_same {
            kept.other_names.push((std::mem::take(&mut dropped.build), std::mem::take(&mut dropped.path)));
        }
        is_same
    });
    projects
}

fn add_source_sets(
    layout: &mut Layout,
    projects: &mut [Declared],
    found: &Found,
    files: &Files<'_>,
) -> Vec<SetsByName> {
    let read_all = |(project, sets): (&mut Declared, &std::collections::BTreeMap<_, folders::FoundSet>)| {
        sets.values().map(|set| read_manifest(project, set.manifest.as_ref()?, files)).collect::<Vec<_>>()
    };
    let manifests: Vec<_> = projects.par_iter_mut().zip(&found.sets).map(read_all).collect();
    let mut by_name = vec![SetsByName::default(); projects.len()];
    layout.folders = found.excluded.iter().map(|folder| (folder.clone(), None)).collect();
    for (index, (sets, manifests)) in found.sets.iter().zip(manifests).enumerate() {
        for ((name, set), manifest) in sets.iter().zip(manifests) {
            let id = SourceSetId(layout.source_sets.len() as u32);
            layout.folders.extend(set.folders.iter().map(|folder| (folder.clone(), Some(id))));
            let is_lent_only = !set.borrowers.is_empty() && projects[index].kind == Kind::Jvm && name != "main";
            if !is_lent_only {
                by_name[index].entry(name.clone()).or_default().insert(0, id);
            }
            for (project, name) in &set.borrowers {
                by_name[*project].entry(name.clone()).or_default().push(id);
            }
            let (project, folders) = (ProjectId(index as u32), set.folders.iter().cloned().collect());
            layout.source_sets.push(SourceSet { project, name: Name::new(name), folders, manifest });
        }
    }
    by_name
}

fn read_manifest(project: &mut Declared, file: &str, files: &Files<'_>) -> Option<Manifest> {
    let find_class = |suffix: &str| {
        let simple_name = Name::existing(suffix.rsplit('.').next()?)?;
        let sources = path::within(&files.sources, &project.folder).iter().chain(&files.sources);
        let declaring = sources.filter(|(_, source)| source.outlines().iter().any(|it| it.name == simple_name));
        let mut names = declaring.map(|(_, source)| format!(".{}.{simple_name}", source.package));
        names.find(|name| name.ends_with(suffix)).map(|name| Name::new(name.trim_start_matches('.')))
    };
    let manifest = manifest::read(files.text(file)?, project.namespace.as_deref(), find_class);
    manifest.map_err(|error| project.note(files.report(file, &format!("is not well-formed: {error}")))).ok()
}

/// The files of a source set whose every variant is turned off belong to no application.
fn drop_uncompiled_folders(layout: &mut Layout) {
    let mut numbers = vec![None; layout.source_sets.len()];
    layout.compilations.iter().flat_map(|it| &it.source_sets).for_each(|set| numbers[set.0 as usize] = Some(*set));
    if numbers.iter().all(Option::is_some) {
        return;
    }
    numbers.iter_mut().flatten().zip(0..).for_each(|(set, number)| *set = SourceSetId(number));
    let mut kept = numbers.iter();
    layout.source_sets.retain(|_| kept.next().is_some_and(Option::is_some));
    layout.folders.values_mut().for_each(|set| *set = set.and_then(|set| numbers[set.0 as usize]));
    for set in layout.compilations.iter_mut().flat_map(|it| &mut it.source_sets) {
        *set = numbers[set.0 as usize].unwrap_or(*set);
    }
}

fn describe(projects: Vec<Declared>, graph: Graph, supports_tests: Vec<bool>) -> Vec<Project> {
    let sees: Vec<_> = (0..projects.len()).into_par_iter().map(|index| graph.seen_by(index)).collect();
    let setups = koin_setup::read(&projects, &sees);
    let mut uses = FxHashMap::<String, usize>::default();
    let details = sees.into_iter().zip(setups).zip(supports_tests).zip(graph.absent);
    let describe = |(mut project, (((sees, koin), supports_tests), absent_dependencies)): (
        Declared,
        (((Vec<_>, _), _), Vec<_>),
    )| {
        let name = format!("{}{}", project.build, project.path);
        let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = Name::new(&if *count > 1 { format!("{name} ({count})") } else { name });
        project.evidence.extend(koin_evidence(&koin));
        if supports_tests {
            project.evidence.push(
                "No production code depends on it, and its name, plugin or users show it is for tests.".to_owned(),
            );
        }
        project
            .evidence
            .extend(absent_dependencies.iter().map(|it| format!("The sources of its dependency {it} are absent.")));
        let sees = sees.into_iter().map(|index| ProjectId(index as u32)).collect();
        Project {
            name,
            origin: super::Origin::Sources,
            folder: project.folder,
            sees,
            koin,
            supports_tests,
            absent_dependencies,
            evidence: project.evidence,
        }
    };
    projects.into_iter().zip(details).map(describe).collect()
}

fn koin_evidence(koin: &KoinSetup) -> impl Iterator<Item = String> {
    let version =
        koin.version.map(|Version(major, minor, patch)| format!("The build declares Koin {major}.{minor}.{patch}."));
    let processor = koin.processor.map(|processor| match processor {
        Processor::Ksp(_) => "KSP processes its Koin annotations.".to_owned(),
        Processor::CompilerPlugin(_) => "It applies Koin's compiler plugin.".to_owned(),
    });
    version.into_iter().chain(processor)
}
