//! Finds the build that a project's folder belongs to.

use std::path::{Path, PathBuf};

use extractor::FileChange;
use extractor::build::{is_build_file, is_part_of_build};

use super::{Root, build_files, has_build_script};
use crate::files::read_script;

const SETTINGS: [&str; 3] = ["settings.gradle.kts", "settings.gradle", "project.yaml"];

/// The folder of the build around a root, and the way from there to the root.
pub(super) fn find(part: &Root) -> Option<(PathBuf, String)> {
    let build = Root::new(candidate(part.folder())?).ok()?;
    let subfolder = build.relative(part.folder()).filter(|path| !path.is_empty())?;

    // The candidate may have nothing to do with this folder, and may be huge, so it is not walked.
    let mut files = part.list_files().ok()?.into_iter().map(|file| part.folder().join(file)).collect::<Vec<_>>();
    let above = part.folder().ancestors().skip(1).take_while(|folder| folder.starts_with(build.folder()));
    for folder in above.map(Path::to_owned).chain([build.folder().join("gradle")]) {
        files.extend(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    let read = |file: PathBuf| {
        let path = build.relative(&file).filter(|path| is_build_file(path))?;
        Some(FileChange { path, text: read_script(&file).ok() })
    };
    let files: Vec<_> = files.into_iter().filter_map(read).collect();
    is_part_of_build(&build_files(&files), &subfolder).then(|| (build.folder().to_owned(), subfolder))
}

/// Within the repository, the nearest folder with settings, or else the outermost with a build file.
fn candidate(folder: &Path) -> Option<&Path> {
    let mut outermost = None;
    for folder in folder.ancestors() {
        if SETTINGS.iter().any(|name| folder.join(name).is_file()) {
            return Some(folder);
        }
        outermost = Some(folder).filter(|it| has_build_script(it)).or(outermost);
        if folder.join(".git").exists() {
            break;
        }
    }
    outermost
}
