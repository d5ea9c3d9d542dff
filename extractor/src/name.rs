//! Interned text, shared by syntax trees, facts and the engine's rows.

use std::fmt;
use std::sync::LazyLock;

use lasso::{Key, Spur, ThreadedRodeo};
use rustc_hash::FxBuildHasher;

static NAMES: LazyLock<ThreadedRodeo<Spur, FxBuildHasher>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(FxBuildHasher));

/// A piece of text that is compared and copied as a number.
///
/// The order of names follows their numbers, which differ between runs: sort by [`Name::as_str`] for output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Spur);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(NAMES.get_or_intern(text))
    }

    /// The name with this text, if anything has made it.
    pub fn existing(text: &str) -> Option<Self> {
        NAMES.get(text).map(Self)
    }

    pub fn as_str(self) -> &'static str {
        NAMES.resolve(&self.0)
    }

    pub fn number(self) -> u32 {
        self.0.into_usize() as u32
    }

    /// The inverse of [`Name::number`].
    pub fn from_number(number: u32) -> Self {
        Self(Spur::try_from_usize(number as usize).expect("the number came from a name"))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

/// The [`Name`] of a literal, interned once.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        static NAME: std::sync::LazyLock<$crate::Name> = std::sync::LazyLock::new(|| $crate::Name::new($text));
        *NAME
    }};
}
