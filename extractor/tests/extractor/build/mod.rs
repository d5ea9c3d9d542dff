//! Small builds, written as one text in which a line `--- path` starts each file.

mod android;
mod computed;
mod conventions;
mod fuzz;
mod inference;
mod koin;
mod multiplatform;
mod other_tools;
mod resolution;
mod settings;

use extractor::build::{Compilation, Layout, Project, is_build_file};
use extractor::syntax::{Language, SourceFile};

struct Repository(Layout);

fn split(text: &str) -> Vec<(&str, &str)> {
    text.split("--- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, ""))).collect()
}

fn read_files(files: &[(&str, &str)]) -> Layout {
    let build: Vec<_> = files.iter().copied().filter(|(path, _)| is_build_file(path)).collect();
    let kotlin = files.iter().filter(|(path, _)| path.ends_with(".kt"));
    let skimmed: Vec<_> =
        kotlin.map(|(path, text)| (*path, SourceFile::skim(text.to_string(), Language::Kotlin))).collect();
    Layout::read(&build, &skimmed.iter().map(|(path, source)| (*path, source)).collect::<Vec<_>>())
}

/// Also checks that a BOM and CRLF change nothing.
fn read(text: &str) -> Repository {
    let files = split(text);
    let saved: Vec<_> =
        files.iter().map(|(path, text)| (*path, format!("\u{feff}{}", text.replace('\n', "\r\n")))).collect();
    let layout = read_files(&files);
    assert_eq!(layout, read_files(&saved.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>()));
    assert_consistent(&layout);
    Repository(layout)
}

fn assert_consistent(layout: &Layout) {
    let mut compiled: Vec<_> =
        layout.compilations.iter().flat_map(|it| &it.source_sets).map(|it| it.0 as usize).collect();
    compiled.sort_unstable();
    compiled.dedup();
    assert_eq!(compiled, (0..layout.source_sets.len()).collect::<Vec<_>>(), "every source set is compiled");
    let names: std::collections::BTreeSet<_> = layout.projects.iter().map(|it| it.name).collect();
    assert_eq!(names.len(), layout.projects.len(), "project names are unique");
}

impl Repository {
    fn project(&self, name: &str) -> &Project {
        self.0
            .projects
            .iter()
            .find(|it| it.name.as_str() == name)
            .unwrap_or_else(|| panic!("no {name} in {:#?}", self.0))
    }

    fn compilations(&self, project: &str) -> impl Iterator<Item = &Compilation> {
        let name = self.project(project).name;
        self.0.compilations.iter().filter(move |it| self.0.projects[it.project.0 as usize].name == name)
    }

    fn variants(&self, project: &str) -> Vec<&str> {
        self.compilations(project).map(|it| it.variant.as_str()).collect()
    }

    fn compilation(&self, project: &str, variant: &str) -> &Compilation {
        let found = self.compilations(project).find(|it| it.variant == variant);
        found.unwrap_or_else(|| panic!("no `{variant}` among {:?}", self.variants(project)))
    }

    /// A compilation's source sets, as `:app/main :core/main`.
    fn sets(&self, project: &str, variant: &str) -> String {
        let names = self.compilation(project, variant).source_sets.iter().map(|it| self.set_name(it.0));
        names.collect::<Vec<_>>().join(" ")
    }

    fn set_name(&self, number: u32) -> String {
        let set = &self.0.source_sets[number as usize];
        format!("{}/{}", self.0.projects[set.project.0 as usize].name, set.name)
    }

    fn set_of(&self, file: &str) -> Option<String> {
        self.0.source_set_of(file).map(|it| self.set_name(it.0))
    }

    fn sees(&self, project: &str) -> Vec<&str> {
        self.project(project).sees.iter().map(|it| self.0.projects[it.0 as usize].name.as_str()).collect()
    }
}
