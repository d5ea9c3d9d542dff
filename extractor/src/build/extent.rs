//! Which folders a build takes in. These questions come before its sources are read.

use super::files::{Files, is_output};
use super::{assemble, gradle, maven, path};

/// The folders of the projects that settings scripts and POMs include, whether or not they exist.
pub fn included_folders(build_files: &[(&str, &str)]) -> Vec<String> {
    let is_project_script = |file| matches!(path::file_name(file), "build.gradle" | "build.gradle.kts");
    let settings: Vec<_> = build_files.iter().copied().filter(|(file, _)| !is_project_script(file)).collect();
    let files = Files::new(&settings, &[]);
    let mut folders = [gradle::included_folders(&files), maven::included_folders(&files)].concat();
    folders.retain(|folder| !folder.starts_with("..") && !is_output(folder));
    folders
}

/// Whether a folder holds a project of the build at the root, or lies among the sources of one.
pub fn is_part_of_build(build_files: &[(&str, &str)], folder: &str) -> bool {
    let files = Files::new(build_files, &[]);
    let (projects, modules) = (assemble::declared_projects(&files, &mut Vec::new()), maven::included_folders(&files));
    // Any POM is a project, even if no other lists it.
    let is_unlisted = |file: &String, folder: &String| {
        path::file_name(file) == "pom.xml" && !folder.is_empty() && !modules.contains(folder)
    };
    let mut members = projects.iter().filter(|project| {
        project.build.is_empty() && !project.build_file.iter().any(|file| is_unlisted(file, &project.folder))
    });
    members.any(|project| {
        let declared = project.sets.values().flat_map(|set| set.folders.iter().cloned());
        let mut sources = declared.chain([path::join(&project.folder, "src")]);
        path::below(folder, &project.folder).is_some()
            || sources.any(|it| path::below(&it, folder).or(path::below(folder, &it)).is_some())
    })
}
