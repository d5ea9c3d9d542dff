//! Interned text, shared by syntax trees, facts and the engine's rows.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

static NUMBERS: LazyLock<DashMap<&'static str, Name, FxBuildHasher>> = LazyLock::new(DashMap::default);
/// Read without a lock, since name resolution asks for the text of names far more often than it makes them.
static TEXTS: boxcar::Vec<&'static str> = boxcar::Vec::new();

/// A piece of text that is compared and copied as a number.
///
/// The order of names follows their numbers, which differ between runs: sort by [`Name::as_str`] for output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(NonZeroU32);

impl Name {
    pub fn new(text: &str) -> Self {
        Self::existing(text).unwrap_or_else(|| {
            let text: &'static str = String::from(text).leak();
            *NUMBERS.entry(text).or_insert_with(|| Self::from_number(TEXTS.push(text) as u32))
        })
    }

    /// The name with this text, if anything has made it.
    pub fn existing(text: &str) -> Option<Self> {
        NUMBERS.get(text).map(|name| *name)
    }

    pub fn as_str(self) -> &'static str {
        TEXTS[self.number() as usize]
    }

    /// The part after the last dot, as `Prices` in `shop.Prices`.
    pub fn simple_name(self) -> &'static str {
        self.as_str().rsplit('.').next().unwrap_or_default()
    }

    pub fn number(self) -> u32 {
        self.0.get() - 1
    }

    /// The inverse of [`Name::number`].
    pub fn from_number(number: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number))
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
