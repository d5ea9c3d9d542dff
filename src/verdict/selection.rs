//! What `--app`, `--project` and a subfolder pick out of a whole verdict.

use std::collections::BTreeSet;

use anyhow::bail;
use extractor::Application;
use extractor::build::{Layout, ProjectId, SourceSetId};

use super::Finding;
use crate::analysis::Analysis;
use crate::config::Filter;

pub(super) struct Selection<'a> {
    analysis: &'a Analysis,
    filter: &'a Filter,
    /// The applications and libraries that have any of the picked code.
    names: BTreeSet<String>,
    /// The picked applications of the project that `--project` names.
    own_applications: BTreeSet<&'static str>,
    /// Those that the picked applications compile.
    source_sets: BTreeSet<SourceSetId>,
}

fn has_part(application: &Application, part: &str) -> bool {
    application.name.as_str().to_lowercase().contains(&part.to_lowercase())
}

fn is_under(folder: &str, path: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Fails if an `--app` matches nothing.
pub fn ensure_filter_matches(analysis: &Analysis) -> anyhow::Result<()> {
    let matches = |part: &&String| analysis.workspace.applications().iter().any(|it| has_part(it, part));
    match analysis.settings.filter.applications.iter().find(|part| !matches(part)) {
        Some(part) => bail!("no application has `{part}` in its name; `koinlint apps` lists them"),
        None => Ok(()),
    }
}

impl<'a> Selection<'a> {
    /// `None` if nothing is filtered out.
    pub fn of(analysis: &'a Analysis) -> Option<Self> {
        let (filter, layout) =
            (Some(&analysis.settings.filter).filter(|it| !it.is_empty())?, analysis.workspace.layout());
        let (names, own_applications, source_sets) = Default::default();
        let mut selection = Self { analysis, filter, names, own_applications, source_sets };
        for application in analysis.workspace.applications() {
            let compilation = &layout.compilations[application.compilation.0 as usize];
            let is_named =
                filter.applications.is_empty() || filter.applications.iter().any(|it| has_part(application, it));
            let is_own = filter.project.is_some() && selection.has_project(compilation.project);
            if is_named && (is_own || compilation.source_sets.iter().any(|&set| selection.has_source_set(set))) {
                selection.names.insert(application.name.to_string());
                selection.own_applications.extend(is_own.then(|| application.name.as_str()));
                selection.source_sets.extend(&compilation.source_sets);
            }
        }
        for (id, set) in (0..).map(SourceSetId).zip(&layout.source_sets) {
            if filter.applications.is_empty() && selection.has_source_set(id) {
                selection.names.insert(format!("{} [library]", layout.projects[set.project.0 as usize].name));
            }
        }
        Some(selection)
    }

    fn layout(&self) -> &'a Layout {
        self.analysis.workspace.layout()
    }

    fn has_project(&self, project: ProjectId) -> bool {
        self.filter.project.as_ref().is_none_or(|name| self.layout().projects[project.0 as usize].name.as_str() == name)
    }

    fn has_source_set(&self, set: SourceSetId) -> bool {
        let (set, asked) = (&self.layout().source_sets[set.0 as usize], &self.filter.folder);
        let overlaps = |folder: &String| is_under(asked, folder) || is_under(folder, asked);
        self.has_project(set.project) && (asked.is_empty() || set.folders.iter().any(overlaps))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The project of a source, or of the build file in a project's folder.
    fn project_of(&self, path: &str) -> Option<ProjectId> {
        let (layout, folder) = (self.layout(), path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let by_folder = || layout.projects.iter().position(|it| it.folder == folder).map(|it| ProjectId(it as u32));
        layout.source_set_of(path).map(|set| layout.source_sets[set.0 as usize].project).or_else(by_folder)
    }

    fn is_in_project(&self, path: &str) -> bool {
        self.filter.project.is_none() || self.project_of(path).is_some_and(|project| self.has_project(project))
    }

    fn is_compiled(&self, path: &str) -> bool {
        self.layout().source_set_of(path).is_some_and(|set| self.source_sets.contains(&set))
    }

    /// A project's applications bring along all the code that they run with.
    pub fn has_file(&self, path: &str) -> bool {
        is_under(&self.filter.folder, path)
            && (self.filter.applications.is_empty() || self.is_compiled(path))
            && (self.is_in_project(path) || !self.own_applications.is_empty() && self.is_compiled(path))
    }

    pub fn has_finding(&self, Finding { location, applications, .. }: &Finding) -> bool {
        if applications.is_empty() {
            return self.has_file(&location.file);
        }
        let is_in = |names: &dyn Fn(&str) -> bool| applications.iter().any(|name| names(name));
        let workspace = &self.analysis.workspace;
        // A library on the class path lies in no folder, so its findings go with the applications.
        let is_external = workspace.file_id(&location.file).is_some_and(|file| !workspace.is_own(file));
        (is_under(&self.filter.folder, &location.file) || is_external && is_in(&|name| self.has_name(name)))
            && (self.filter.applications.is_empty() || is_in(&|name| self.has_name(name)))
            && (self.is_in_project(&location.file) || is_in(&|name| self.own_applications.contains(name)))
    }
}
