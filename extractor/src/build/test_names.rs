//! The one list of words that mark test code, where neither the build nor the code's users tell.

use self::Named::{Declaration, Project, SourceSet};
use super::declared::has_word;

#[derive(Clone, Copy, PartialEq)]
enum Named {
    SourceSet,
    Project,
    Declaration,
}

/// A word marks only what production code does not name so too: `mock` is a common flavor, and `preview` a feature.
const WORDS: &[(&[&str], &[Named])] = &[
    (&["Test", "Tests"], &[SourceSet, Project, Declaration]),
    (&["Testing", "Fake", "Fakes", "Mocks"], &[Project, Declaration]),
    (&["Jmh"], &[SourceSet]),
    (&["Fixtures", "Benchmark", "Benchmarks", "Macrobenchmark", "Baselineprofile"], &[Project]),
    (&["Mock", "Preview", "Previews", "E2E"], &[Declaration]),
];

fn words_for(named: Named) -> impl Iterator<Item = &'static [&'static str]> {
    WORDS.iter().filter(move |(_, marked)| marked.contains(&named)).map(|(words, _)| *words)
}

/// `androidTest`, `commonTest`, `testFixtures`.
pub(super) fn is_test_set(name: &str) -> bool {
    words_for(SourceSet).any(|words| has_word(name, words)) || matches!(name, "it" | "e2e")
}

/// `app/src/commonTest/…`. Only speed depends on this.
pub(crate) fn seems_test_path(path: &str) -> bool {
    path.split_once("src/").and_then(|(_, rest)| rest.split_once('/')).is_some_and(|(set, _)| is_test_set(set))
}

/// `:core:testing`.
pub(super) fn is_test_project(path: &str) -> bool {
    words_for(Project).any(|words| has_word(path, words))
}

/// `testKoin`, `startForUITests`, `E2EHelper`. A capital begins a word here even after another.
pub(crate) fn is_test_declaration(name: &str) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(char::is_lowercase);
    words_for(Declaration).flatten().any(|word| {
        name.match_indices(word).any(|(at, _)| ends_word(&name[at + word.len()..]))
            || name.strip_prefix(&word.to_lowercase()).is_some_and(ends_word)
    })
}
