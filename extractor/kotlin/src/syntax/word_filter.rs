//! A Bloom filter of a file's identifiers, by which a search for a name passes over most files.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// An identifier, prepared for [`super::SourceFile::may_mention`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WordHash(u64);

impl WordHash {
    #[inline]
    pub fn of(word: &str) -> Self {
        let mut hasher = FxHasher::default();
        hasher.write(word.as_bytes());
        Self(hasher.finish())
    }

    /// Four bits of one block, so that a test reads memory once.
    fn bits(self) -> u64 {
        1 << (self.0 & 63) | 1 << (self.0 >> 6 & 63) | 1 << (self.0 >> 12 & 63) | 1 << (self.0 >> 18 & 63)
    }
}

#[derive(Debug)]
pub(super) struct WordFilter {
    /// As many as a power of two.
    blocks: Box<[u64]>,
}

impl WordFilter {
    pub fn for_tokens(count: usize) -> Self {
        Self { blocks: vec![0; (count / 16).max(8).next_power_of_two()].into() }
    }

    #[inline]
    pub fn insert(&mut self, word: WordHash) {
        self.blocks[self.block_of(word)] |= word.bits();
    }

    #[inline]
    pub fn may_contain(&self, word: WordHash) -> bool {
        self.blocks[self.block_of(word)] & word.bits() == word.bits()
    }

    fn block_of(&self, word: WordHash) -> usize {
        (word.0 >> 32) as usize & (self.blocks.len() - 1)
    }
}
