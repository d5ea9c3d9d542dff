//! The names by which test code is known.

/// `startKoinForTests`, `E2EHelper`.
pub(crate) fn is_test_declaration(name: &str) -> bool {
    let ends_word = |rest: &str| !rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase);
    let has = |word: &str| name.match_indices(word).any(|(at, _)| ends_word(&name[at + word.len()..]));
    let starts_with = |word: &str| name.strip_prefix(&word.to_lowercase()).is_some_and(ends_word);
    ["Test", "Testing", "E2E", "Mock", "Fake", "Preview"].into_iter().any(|word| has(word) || starts_with(word))
}
