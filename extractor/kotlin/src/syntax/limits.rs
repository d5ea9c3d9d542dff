//! How much a source file may ask of the parser. Each limit is far above what real projects bring.

/// A larger file is refused.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A file with a longer line is refused.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A file with more brackets, strings and templates open at once is refused.
pub const MAX_NESTING: usize = 256;

/// A header with more classes, types and lists of type arguments open at once is broken.
pub const MAX_HEADER_NESTING: usize = 64;

/// What lies deeper in the tree of one piece of code, as in a very long chain of calls, is left unparsed.
pub const MAX_EXPRESSION_DEPTH: usize = 5_000;
