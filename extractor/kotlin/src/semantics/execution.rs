//! The circumstances of the code being evaluated.

/// When code runs, relative to the declaration or block that holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    Now,
    Unknown,
    Later,
}

#[derive(Clone, Copy, Default)]
pub struct Execution {
    pub timing: Timing,
    /// Inside `try` or `runCatching`.
    pub guarded: bool,
    pub conditional: bool,
    /// Evaluated for its value alone. No domain can read this: it wraps its effects in `Interpreter::effect`.
    pub(crate) speculative: bool,
}
