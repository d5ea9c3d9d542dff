//! Calls that stand for code which a stub leaves out. Their type arguments tell what the code gives.

/// A value of this type, or of an unknown one.
pub const VALUE: &str = "__omitted";
/// A value whose type follows from a naming convention.
pub const GUESS: &str = "__guessed";
/// What a library returns when it is handed these classes. Its arguments name the library and the member.
pub const FOREIGN: &str = "__foreign";
