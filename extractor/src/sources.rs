//! The repository as the interpreter reads it: its files, their layout and the class path.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};

use kotlin::index::{Codebase, File, Home, Index, Models};
use rustc_hash::FxHashSet;

use crate::build::{Layout, Origin, Project, ProjectId, SourceSetId};
use crate::hints::ClassPath;
use crate::{FileId, Name, name};

/// What holds for the repository as a whole, and changes the facts of every file.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traits {
    /// Without Koin's annotations, JSR-330's belong to another framework.
    pub uses_annotations: bool,
    /// Code imports what KSP generates, which tells where the build files do not.
    pub uses_ksp: bool,
    /// Composables may be inside a scope that another composable opened.
    pub uses_compose_scopes: bool,
    pub exhaustive: bool,
    pub generates: bool,
    pub details: bool,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub index: Index,
    pub layout: Layout,
    pub traits: Traits,
    pub class_path: Arc<ClassPath>,
    pub models: Models,
    /// The projects that have generated module bodies among their sources.
    pub generated_projects: FxHashSet<ProjectId>,
}

impl Sources {
    pub fn file(&self, id: FileId) -> &File {
        self.get(id).expect("ids of removed files are not kept")
    }

    pub fn get(&self, id: FileId) -> Option<&File> {
        self.index.get(id).or_else(|| self.models.get(id)).or_else(|| self.class_path.file(id))
    }

    pub fn project_id(&self, source_set: SourceSetId) -> ProjectId {
        self.layout.source_sets[source_set.0 as usize].project
    }

    pub fn project(&self, id: ProjectId) -> &Project {
        &self.layout.projects[id.0 as usize]
    }

    pub fn project_of(&self, file: &File) -> &Project {
        static CLASS_PATH: LazyLock<Project> = LazyLock::new(Project::compiled);
        // Only production files are evaluated, and models, and the stubs of classes that were asked for.
        file.source_set.map_or(&CLASS_PATH, |set| self.project(self.project_id(set)))
    }

    /// Whether a file was made from a class file.
    pub fn is_compiled(&self, file: &File) -> bool {
        self.project_of(file).origin == Origin::Classes
    }

    pub fn has_package(&self, package: Name) -> bool {
        self.source_sets_with(package).any(|set| self.project(self.project_id(set)).origin != Origin::Classes)
    }
}

impl Deref for Sources {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}

impl DerefMut for Sources {
    fn deref_mut(&mut self) -> &mut Index {
        &mut self.index
    }
}

impl Codebase for Sources {
    fn index(&self) -> &Index {
        &self.index
    }

    fn home_of(&self, file: &File) -> Home<'_> {
        let (project, source_set) =
            (self.project_of(file), file.source_set.map(|set| &self.layout.source_sets[set.0 as usize]));
        Home {
            project: source_set.map(|set| set.project),
            project_name: project.name,
            source_set_name: source_set.map_or(name!("main"), |set| set.name),
            sees: &project.sees,
            is_compiled: project.origin == Origin::Classes,
        }
    }

    fn has_package(&self, package: Name) -> bool {
        self.has_package(package)
    }

    fn models(&self) -> &Models {
        &self.models
    }

    fn has_class_path(&self) -> bool {
        !self.class_path.is_empty()
    }

    fn class_stub(&self, qualified: Name) -> Option<&File> {
        self.class_path.class(qualified)
    }

    fn facade_stubs(&self, package: Name, name: Name) -> Vec<&File> {
        self.class_path.facades(package, name)
    }
}
