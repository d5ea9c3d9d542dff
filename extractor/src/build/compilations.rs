//! One compilation for each project, target and variant, with the source sets of all that it runs with.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::declared::{Declared, Kind, Role, Usage, camel_case};
use super::graph::{Edge, Graph};
use super::target::Target;
use super::variant::Variant;
use super::{Compilation, Platform, ProjectId, SourceSetId};
use rayon::prelude::*;

/// For each name of a project's source set, the source sets that hold its files.
pub type SetsByName = FxHashMap<String, Vec<SourceSetId>>;

/// What a compilation asks of every project that it runs with, as Gradle's attributes do.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    preset: String,
    /// It tells two targets of one preset apart.
    target_name: String,
    variant: Option<Variant>,
}

/// What one project gives for a request.
struct Selection<'p> {
    sets: Vec<SourceSetId>,
    dependencies: Vec<&'p Edge>,
}

struct Plan {
    request: usize,
    target: Target,
    /// The flavors and build type.
    variant: Vec<String>,
    /// A further source set of a JVM project, which builds on `main`.
    extra_set: Option<String>,
}

struct Planner<'p> {
    projects: &'p [Declared],
    sets: &'p [SetsByName],
    graph: &'p Graph,
    requests: Vec<(Request, OnceLock<Vec<OnceLock<Selection<'p>>>>)>,
}

pub fn plan(projects: &[Declared], sets: &[SetsByName], graph: &Graph) -> Vec<Compilation> {
    let mut numbers = FxHashMap::default();
    let mut requests = Vec::new();
    let mut number = |request: Request| {
        *numbers.entry(request).or_insert_with_key(|request| {
            requests.push((request.clone(), OnceLock::new()));
            requests.len() - 1
        })
    };
    let plans: Vec<_> = projects.iter().zip(sets).map(|(project, sets)| plans_of(project, sets, &mut number)).collect();
    let planner = Planner { projects, sets, graph, requests };
    plans.par_iter().enumerate().flat_map_iter(|(project, plans)| planner.compile(project, plans)).collect()
}

fn plans_of(project: &Declared, sets: &SetsByName, number: &mut impl FnMut(Request) -> usize) -> Vec<Plan> {
    let makes_something =
        project.role != Role::Library || project.exports_to_swift || project.targets.iter().any(|it| it.is_runnable);
    if project.role == Role::BuildLogic || sets.is_empty() && !makes_something {
        return Vec::new();
    }
    let targets = match project.kind {
        Kind::Multiplatform => project.targets.clone(),
        Kind::Android => vec![Target::new("android", "android")],
        _ => vec![Target::new("jvm", "jvm")],
    };
    let mut plans = Vec::new();
    for target in targets {
        let variants = if target.has_variants { project.variants.combinations() } else { Vec::new() };
        let mut add = |variant: Option<Variant>, extra_set: Option<&String>| {
            let name = variant.iter().flat_map(Variant::parts).map(str::to_owned).chain(extra_set.cloned()).collect();
            let request = number(Request { preset: target.preset.clone(), target_name: target.name.clone(), variant });
            plans.push(Plan { request, target: target.clone(), variant: name, extra_set: extra_set.cloned() });
        };
        if variants.is_empty() {
            add(None, None);
        }
        variants.into_iter().for_each(|variant| add(Some(variant), None));
        if project.kind == Kind::Jvm {
            let mut extra: Vec<_> = sets.keys().filter(|name| *name != "main" && !name.contains('/')).collect();
            extra.sort();
            extra.into_iter().for_each(|name| add(None, Some(name)));
        }
    }
    plans
}

impl<'p> Planner<'p> {
    fn compile(&self, index: usize, plans: &[Plan]) -> Vec<Compilation> {
        let project = &self.projects[index];
        let mut merged: Vec<(Compilation, Vec<&Plan>)> = Vec::new();
        for plan in plans {
            let platform = plan.target.platform();
            let is_exported = plan.target.is_exported || project.exports_to_swift && platform == Platform::Apple;
            let is_runnable = is_exported
                || plan.target.is_runnable
                || match project.role {
                    Role::AndroidApplication => platform == Platform::Android,
                    Role::JvmApplication => platform == Platform::Jvm,
                    role => role == Role::Loose,
                };
            let source_sets = self.closure(index, plan);
            // An application's variants keep their names, which its authors know them by.
            let is_same = |(known, plans): &&mut (Compilation, Vec<&Plan>)| {
                known.platform == platform
                    && known.source_sets == source_sets
                    && (!is_runnable || plans[0].variant == plan.variant)
            };
            match merged.iter_mut().find(is_same) {
                Some((known, plans)) => {
                    known.is_runnable |= is_runnable;
                    known.is_exported |= is_exported;
                    plans.push(plan);
                }
                None if source_sets.is_empty() => {}
                None => {
                    let (project, variant) = (ProjectId(index as u32), String::new());
                    merged.push((
                        Compilation {
                            project,
                            variant,
                            variant_parts: if plan.extra_set.is_some() { Vec::new() } else { plan.variant.clone() },
                            platform,
                            source_sets,
                            set_names: Vec::new(),
                            is_runnable,
                            is_exported,
                        },
                        vec![plan],
                    ));
                }
            }
        }
        let names: Vec<_> = merged.iter().map(|(_, plans)| name(project, plans, &merged)).collect();
        merged
            .into_iter()
            .zip(names)
            .map(|((compilation, plans), variant)| {
                let names = |plan: &&Plan| self.existing_set_names(index, plan);
                Compilation { variant, set_names: plans.iter().map(names).collect(), ..compilation }
            })
            .collect()
    }

    /// The project's source sets that Gradle certainly has for a plan. Groups exist only in the default hierarchy.
    fn existing_set_names(&self, index: usize, plan: &Plan) -> Vec<String> {
        let project = &self.projects[index];
        let is_plain = || !project.unknowns.structure && project.sets.values().all(|set| set.depends_on.is_empty());
        let has_groups = project.has_default_hierarchy.unwrap_or_else(is_plain);
        let mut names = set_names(project, &self.requests[plan.request].0);
        names.retain(|name| {
            let is_declared = name.ends_with("Main") && (has_groups || project.sets.contains_key(name));
            let is_standard = name.starts_with(&plan.target.name) || name == "commonMain";
            project.kind != Kind::Multiplatform || is_standard || is_declared || self.sets[index].contains_key(name)
        });
        plan.extra_set.iter().cloned().chain(names).collect()
    }

    /// A project's source sets for a plan, then those of its run-time dependencies, the nearest first.
    fn closure(&self, project: usize, plan: &Plan) -> Vec<SourceSetId> {
        let (request, selections) = &self.requests[plan.request];
        let selections = selections.get_or_init(|| self.projects.iter().map(|_| OnceLock::new()).collect());
        let extra = self.select(project, plan.extra_set.as_slice());
        let own = |project: usize| {
            selections[project].get_or_init(|| self.select(project, &set_names(&self.projects[project], request)))
        };
        let direct = extra.dependencies.iter().chain(&own(project).dependencies).copied();
        let reached = self.graph.runs_with(project, direct, |project| &own(project).dependencies);
        let mut sets = extra.sets.clone();
        sets.extend(reached.into_iter().flat_map(|project| &own(project).sets));
        // A folder that projects share comes with each of them.
        let mut is_listed = vec![false; sets.iter().max().map_or(0, |it| it.0 as usize + 1)];
        sets.retain(|set| !std::mem::replace(&mut is_listed[set.0 as usize], true));
        sets
    }

    fn select(&self, project: usize, names: &[String]) -> Selection<'p> {
        let sets = names.iter().filter_map(|name| self.sets[project].get(name)).flatten().copied().collect();
        let edges = self.graph.edges[project].iter().filter(|edge| {
            edge.usage != Usage::CompileOnly && names.iter().any(|name| name.eq_ignore_ascii_case(&edge.set))
        });
        Selection { sets, dependencies: edges.collect() }
    }
}

/// The names of a project's source sets for a request, the most specific first.
fn set_names(project: &Declared, request: &Request) -> Vec<String> {
    let variant_sets = || {
        let variant = project.variants.matching(request.variant.as_ref().unwrap_or(&Variant::default()));
        variant.source_sets()
    };
    if project.kind != Kind::Multiplatform {
        let mut names = if project.kind == Kind::Android { variant_sets() } else { Vec::new() };
        names.push("main".to_owned());
        return names;
    }
    let wanted = Target::new(&request.target_name, &request.preset);
    let tests: [&dyn Fn(&Target) -> bool; 4] = [
        &|it| it.preset == wanted.preset && it.name == wanted.name,
        &|it| it.preset == wanted.preset,
        &|it| it.family() == wanted.family(),
        // Android takes a JVM library, unless the library's own Android target may be declared by unknown build logic.
        &|it| it.preset == "jvm" && wanted.preset == "android" && !project.unknowns.structure,
    ];
    let target = tests.iter().find_map(|test| project.targets.iter().find(|it| test(it))).unwrap_or(&wanted);
    let mut names = Vec::new();
    if target.has_variants {
        names.extend(variant_sets().into_iter().flat_map(|name| [camel_case([target.name.as_str(), &name]), name]));
    }
    let mut shared = target.source_sets(project);
    let has_android = project.targets.iter().any(|it| it.has_variants);
    if target.preset == "android" || target.preset == "jvm" && !has_android {
        shared.insert(1, "main".to_owned());
    }
    names.extend(shared);
    names
}

/// As much of the target and the variant as tells a compilation from its project's others.
fn name(project: &Declared, plans: &[&Plan], all: &[(Compilation, Vec<&Plan>)]) -> String {
    let first = plans[0];
    let others = || all.iter().map(|(_, plans)| plans[0]).filter(|other| !std::ptr::eq(*other, first));
    let has_sibling_variant = others().any(|other| other.target.name == first.target.name);
    let variant = if has_sibling_variant { shared_part(plans) } else { String::new() };
    if project.kind != Kind::Multiplatform || others().next().is_none() {
        return variant;
    }
    let family = first.target.family();
    let is_whole_family =
        !others().any(|other| other.target.family() == family && other.target.name != first.target.name);
    let target = if first.target.name == first.target.preset && is_whole_family { family } else { &first.target.name };
    format!("{target} {variant}").trim_end().to_owned()
}

/// The flavors and build type that merged variants have in common: `demo` for `demoDebug` and `demoRelease`.
fn shared_part(plans: &[&Plan]) -> String {
    let parts = || plans[0].variant.iter().map(String::as_str);
    let shared = camel_case(parts().filter(|part| plans.iter().all(|plan| plan.variant.iter().any(|it| it == part))));
    if shared.is_empty() { camel_case(parts()) } else { shared }
}
