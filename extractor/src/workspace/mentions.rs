//! The files that may hold a word, remembered so that an edit need not search them all again.

use rustc_hash::FxHashMap;

use super::intake::Intake;
use crate::FileId;
use crate::sources::Sources;
use crate::syntax::WordHash;
use kotlin::index::File;

#[derive(Default)]
pub(super) struct Mentions(FxHashMap<WordHash, Vec<FileId>>);

impl Mentions {
    /// In the order of their paths.
    pub fn files<'a>(&mut self, sources: &'a Sources, word: &str) -> Vec<&'a File> {
        let word = WordHash::of(word);
        let search =
            || sources.production_files().filter(|file| file.source.may_mention(word)).map(|file| file.id).collect();
        let mut files: Vec<_> = self.0.entry(word).or_insert_with(search).iter().map(|&id| sources.file(id)).collect();
        files.sort_by_key(|file| &file.path);
        files
    }

    pub fn update(&mut self, sources: &Sources, intake: &Intake) {
        const MAX_WORDS: usize = 512;
        if intake.is_total || self.0.len() > MAX_WORDS {
            return self.0.clear();
        }
        for (&word, files) in &mut self.0 {
            for edit in &intake.edits {
                let holds = |file: Option<&File>| {
                    file.is_some_and(|file| file.source_set.is_some() && file.source.may_mention(word))
                };
                match (holds(edit.old()), holds(sources.get(edit.file))) {
                    (true, false) => files.retain(|&file| file != edit.file),
                    (false, true) => files.push(edit.file),
                    _ => {}
                }
            }
        }
    }
}
