//! Reads the models that a repository keeps of its libraries.

use std::path::Path;

use anyhow::{Context, anyhow};
use extractor::ModelFile;

use crate::files::read_text;

pub const MODEL_FOLDER: &str = ".koinlint/models";

/// The Kotlin files in a folder and below it, by path. A folder that is absent has none.
pub fn read_models(folder: &Path) -> anyhow::Result<Vec<ModelFile>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp);
    let mut models = Vec::new();
    for entry in folder.exists().then(|| walk.build()).into_iter().flatten() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "kt") && path.is_file() {
            let text = read_text(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let name = format!("{MODEL_FOLDER}/{}", path.strip_prefix(folder)?.display());
            models.push(ModelFile::new(name, text).map_err(|flaw| anyhow!("cannot use the model {flaw}"))?);
        }
    }
    Ok(models)
}
