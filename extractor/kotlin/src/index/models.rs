//! Models: Kotlin files without bodies, which declare a part of a library whose classes are not at hand.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::file::{File, FileId};
use crate::Name;
use crate::syntax::{Language, SourceFile, Span};

/// Ids from here on are those of models.
const FIRST_MODEL: u32 = 3 << 30;

/// The name of a `vararg` that stands for all the parameters which a model leaves out.
pub(crate) const UNLISTED: &str = "unlisted";

/// The annotation of a class whose model names every supertype that a lookup could ask for.
pub(crate) const ALL_SUPERTYPES: &str = "AllSupertypes";

#[derive(Default)]
pub struct Models {
    files: Vec<File>,
    /// Files, each with one of its outlines, by the qualified name.
    declarations: FxHashMap<Name, SmallVec<[(usize, usize); 1]>>,
    words: FxHashSet<Name>,
}

impl Models {
    /// Takes paths and texts. The first file that declares a name hides the others' declarations of it.
    pub fn new<'t>(texts: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        let mut models = Self::default();
        for (position, (path, text)) in texts.into_iter().enumerate() {
            let source = SourceFile::skim(text.to_owned(), Language::Kotlin);
            for (index, outline) in source.outlines().iter().enumerate() {
                let qualified = Name::new(format!("{}.{}", source.package, outline.name).trim_start_matches('.'));
                let known = models.declarations.entry(qualified).or_default();
                if known.first().is_none_or(|(first, _)| *first == position) {
                    known.push((position, index));
                }
            }
            models.words.extend(source.words(Span { start: 0, end: source.text.len() as u32 }).map(Name::new));
            models.files.push(File::new(FileId(FIRST_MODEL + position as u32), path.to_owned(), source));
        }
        models
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn get(&self, id: FileId) -> Option<&File> {
        self.files.get(id.0.checked_sub(FIRST_MODEL)? as usize)
    }

    /// The files and outlines of a top-level name.
    pub fn declarations(&self, qualified: Name) -> impl Iterator<Item = (&File, usize)> {
        self.declarations.get(&qualified).into_iter().flatten().map(|&(file, outline)| (&self.files[file], outline))
    }

    pub fn mentions(&self, word: Name) -> bool {
        self.words.contains(&word)
    }
}
