//! What `--app`, `--project` and a project's folder ask for.

/// The part of a verdict to report. Everything is analysed all the same, so a filter changes no finding.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Parts of the names of applications, in any case.
    pub applications: Vec<String>,
    pub project: Option<String>,
    /// Relative to the root. Paths are shown from here.
    pub folder: String,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.applications.is_empty() && self.project.is_none() && self.folder.is_empty()
    }

    /// A path of the analysis as seen from the folder that was asked for.
    pub fn shown_path(&self, path: &str) -> String {
        let (mut folders, mut rest) = (self.folder.split_terminator('/').peekable(), path);
        while let Some(inner) = folders.peek().and_then(|folder| rest.strip_prefix(folder)?.strip_prefix('/')) {
            (rest, _) = (inner, folders.next());
        }
        "../".repeat(folders.count()) + rest
    }
}
