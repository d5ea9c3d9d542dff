//! The circumstances of the code being evaluated.

/// When code runs, relative to the declaration or block that holds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    Now,
    Unknown,
    Later,
}

/// The arms of `if` and `when` that must all be taken. The default is none. `eval::arms_of` spells them out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Condition(pub(crate) Option<u32>);

impl Condition {
    pub fn is_some(self) -> bool {
        self.0.is_some()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Execution {
    pub timing: Timing,
    /// Inside `try` or `runCatching`.
    pub guarded: bool,
    /// It may not run, for any reason: a condition, a loop, an early return.
    pub conditional: bool,
    pub condition: Condition,
    /// Evaluated for its value alone. No domain can read this: it wraps its effects in `Interpreter::effect`.
    pub(crate) speculative: bool,
}
