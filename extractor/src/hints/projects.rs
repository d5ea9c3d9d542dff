//! Adds the class path's libraries to a repository's layout, as projects that every other depends on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ClassPath;
use super::class_path::Dependency;
use super::format::{Library, Variant};
use crate::Name;
use crate::build::{Compilation, Layout, Manifest, Origin, Platform, Project, ProjectId, SourceSet, SourceSetId};
use crate::syntax::{DeclarationKind, SourceFile};

impl ClassPath {
    /// The path and the text of each.
    pub(crate) fn library_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let sets = self.dependencies.iter().flat_map(|dependency| &dependency.library.source_sets);
        sets.flat_map(|set| &set.files).map(|file| (file.path.as_str(), file.text.as_str()))
    }

    /// Reads the layout of the repository's own files among `sources`, which are sorted, and adds the libraries.
    pub(crate) fn layout(&self, build_files: &[(&str, &str)], sources: &[(&str, &SourceFile)]) -> Layout {
        let sets = self.dependencies.iter().flat_map(|dependency| &dependency.library.source_sets);
        let paths: FxHashSet<_> = sets.flat_map(|set| &set.files).map(|file| file.path.as_str()).collect();
        if paths.is_empty() {
            return Layout::read(build_files, sources);
        }
        let (libraries, own): (Vec<_>, Vec<_>) = sources.iter().partition(|(path, _)| paths.contains(path));
        let mut layout = Layout::read(build_files, &own);
        let production = own.iter().filter(|(path, _)| layout.source_set_of(path).is_some());
        let mut declared = production.flat_map(|(_, source)| unique_names(source)).collect();
        let (libraries, own_projects) = (libraries.into_iter().collect(), layout.projects.len());
        for dependency in &self.dependencies {
            self.add_project(&mut layout, dependency, &libraries, &mut declared);
        }
        self.add_visibility(&mut layout, own_projects);
        layout
    }

    /// A file is left out if the repository or an earlier library has its declarations.
    fn add_project(
        &self,
        layout: &mut Layout,
        Dependency { artifact, origin, library }: &Dependency,
        sources: &FxHashMap<&str, &SourceFile>,
        declared: &mut FxHashSet<(Name, Name)>,
    ) {
        let (project, first_set) = (ProjectId(layout.projects.len() as u32), layout.source_sets.len());
        let mut names = Vec::new();
        for set in &library.source_sets {
            let id = SourceSetId(layout.source_sets.len() as u32);
            for file in &set.files {
                let own: Vec<_> = sources.get(file.path.as_str()).into_iter().flat_map(|it| unique_names(it)).collect();
                let is_shadowed = !own.is_empty() && own.iter().all(|name| declared.contains(name));
                layout.library_files.entry(file.path.clone()).or_insert((!is_shadowed).then_some(id));
                names.extend(own);
            }
            let components = set.components.iter().map(|class| Name::new(class)).collect();
            let manifest = Some(Manifest { application: None, components }).filter(|it| !it.components.is_empty());
            layout.source_sets.push(SourceSet { project, name: Name::new(&set.name), folders: Vec::new(), manifest });
        }
        declared.extend(names);
        for compilation in &mut layout.compilations {
            let names = best_variant(library, compilation).map_or(&[][..], |variant| &variant.source_sets);
            let positions =
                names.iter().filter_map(|name| library.source_sets.iter().position(|set| set.name == *name));
            compilation.source_sets.extend(positions.map(|position| SourceSetId((first_set + position) as u32)));
        }
        layout.projects.iter_mut().for_each(|own| own.absent_dependencies.retain(|absent| *absent != library.name));
        let artifact = &self.artifacts[*artifact].name;
        let is_taken = layout.projects.iter().any(|other| other.name.as_str() == library.name);
        layout.projects.push(Project {
            name: Name::new(&if is_taken { format!("{artifact}{}", library.name) } else { library.name.clone() }),
            origin: *origin,
            koin: library.koin.clone(),
            evidence: vec![format!("It is read from {artifact} on the class path.")],
            ..Project::compiled()
        });
    }

    fn add_visibility(&self, layout: &mut Layout, own_projects: usize) {
        let libraries = || (own_projects as u32..).map(ProjectId).zip(&self.dependencies);
        let (own, added) = layout.projects.split_at_mut(own_projects);
        own.iter_mut().for_each(|project| project.sees.extend(libraries().map(|(id, _)| id)));
        for (project, (own_id, dependency)) in added.iter_mut().zip(libraries()) {
            let is_seen = |other: &Dependency| match dependency.origin {
                // What a compiled scan found is told by its hints, which name classes.
                Origin::Classes => {
                    let entries = &self.artifacts[other.artifact].entries;
                    dependency.library.sees.iter().any(|class| entries.contains(class))
                }
                _ => dependency.library.sees.contains(&other.library.name),
            };
            project.sees =
                libraries().filter(|(id, other)| *id == own_id || is_seen(other)).map(|(id, _)| id).collect();
        }
    }
}

/// A file's classes, or if it has none all of its declarations, which other files may overload.
fn unique_names(source: &SourceFile) -> Vec<(Name, Name)> {
    let is_class = |kind| !matches!(kind, DeclarationKind::Function | DeclarationKind::Property);
    let has_class = source.outlines().iter().any(|outline| is_class(outline.kind));
    let outlines = source.outlines().iter().filter(|outline| !has_class || is_class(outline.kind));
    outlines.map(|outline| (source.package, outline.name)).collect()
}

/// The variant for the same platform whose name is most alike. Android and the JVM can use each other's.
fn best_variant<'a>(library: &'a Library, compilation: &Compilation) -> Option<&'a Variant> {
    let is_jvm = |platform| matches!(platform, Platform::Jvm | Platform::Android);
    let fits = |variant: &&Variant| {
        variant.platform == compilation.platform || (is_jvm(variant.platform) && is_jvm(compilation.platform))
    };
    let wanted = words(&compilation.variant);
    library.variants.iter().rev().filter(fits).max_by_key(|variant| {
        let own = words(&variant.name);
        let shared = own.iter().filter(|word| wanted.contains(word)).count();
        (variant.platform == compilation.platform, shared, own.iter().any(|word| word == "release"))
    })
}

/// `android fossRelease` as `android`, `foss` and `release`.
fn words(variant: &str) -> Vec<String> {
    let spaced: String =
        variant.chars().flat_map(|it| it.is_uppercase().then_some(' ').into_iter().chain([it])).collect();
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
