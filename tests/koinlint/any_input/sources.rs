//! Hostile Kotlin beside one real fault, which must be reported unless a warning says why it cannot be.

use super::texts::{self, Texts};
use super::{check, findings};
use crate::project::{Project, Run};

const IMPORTS: &str = "import org.koin.core.module.Module\nimport org.koin.core.module.dsl.*\n\
    import org.koin.core.qualifier.named\nimport org.koin.core.scope.Scope\nimport org.koin.dsl.*\n";
const MAIN: &str = "import org.koin.core.context.startKoin\nimport org.koin.dsl.module\n\
    class Absent\nclass Needy(val absent: Absent)\nclass Far\nclass Near(val far: Far)\n\
    fun main() { startKoin { modules(shop); modules(odd) } }\n";
const FAULT: &str = "missing-binding Absent";
const UNREADABLE: &str = "unreadable-source -";
const LOW_COVERAGE: &str = "low-coverage -";

fn shop_with(odd: &str) -> Project {
    let project = Project::empty();
    let near = if odd.contains("Far()") { "single { Near(get()) }" } else { "" };
    project.write("Main.kt", format!("{MAIN}val shop = module {{ single {{ Needy(get()) }}; {near} }}\n"));
    project.write("Odd.kt", format!("{IMPORTS}{odd}\n"));
    project
}

fn run_each(texts: Texts) -> impl Iterator<Item = (&'static str, Run)> {
    texts.into_iter().map(|(name, text)| (name, check(&shop_with(&text))))
}

/// Only the texts in `doubted` may hide the fault, and then with a warning.
fn assert_judged(texts: Texts, doubted: &[&str]) {
    for (name, run) in run_each(texts) {
        let found = findings(&run);
        let has = |finding: &str| found.iter().any(|it| it == finding);
        assert!(!has("missing-binding Far"), "{name}: {found:?}");
        let is_excused = doubted.contains(&name) && (has(UNREADABLE) || has(LOW_COVERAGE));
        assert!(has(FAULT) || is_excused, "{name}: {found:?}");
    }
}

#[test]
fn brackets_past_the_limit_are_refused() {
    run_each(texts::brackets(5_000)).for_each(|(_, run)| {
        run.assert_refused("Odd.kt:");
        run.assert_refused("nest more than 256 deep");
    });
}

#[test]
fn brackets_within_the_limit_are_read() {
    assert_judged(texts::brackets(240), &[]);
}

#[test]
fn nesting_without_brackets() {
    assert_judged(
        texts::nesting_without_brackets(),
        &["type arguments", "negations", "a sum", "a chain of calls", "else branches", "comparisons", "modifiers"],
    );
}

#[test]
fn loops() {
    assert_judged(texts::loops(), &["aliases"]);
}

#[test]
fn chains() {
    assert_judged(texts::chains(), &["lists", "properties", "functions", "extensions", "constants"]);
}

#[test]
fn doublings() {
    let doubted = ["nested lists", "instances", "extensions", "choices", "overloads", "overloaded lambdas", "loops"];
    assert_judged(texts::doublings(), &doubted);
}

#[test]
fn too_many_starts_are_refused() {
    run_each(texts::starts()).for_each(|(_, run)| {
        run.assert_refused("Odd.kt:");
        run.assert_refused("starts Koin in more than 500 ways");
    });
}

#[test]
fn what_is_left_open_gets_a_warning_and_no_error() {
    for (name, run) in run_each(texts::unfinished()) {
        assert_eq!((run.status, findings(&run).contains(&UNREADABLE.to_owned())), (0, true), "{name}");
    }
}

#[test]
fn huge_lines_and_files_are_refused() {
    for (text, reason) in [
        ("a".repeat(2 << 20), "Odd.kt:6:1: this line is longer than 1 MiB"),
        ("a".repeat(30 << 20), "Odd.kt:1:1: the file is larger than 16 MiB"),
        ("\n".repeat(65 << 20), "Odd.kt: it is larger than the limit of 64 MB"),
    ] {
        check(&shop_with(&text)).assert_refused(reason);
    }
}

#[test]
fn a_broken_file_without_koin_gets_a_warning_that_doubts_nothing() {
    let utf16: Vec<u8> = "\u{feff}class Plain".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let binary: Vec<u8> = (0..=255).collect();
    for bytes in [b"fun module( {".as_slice(), b"/* to do", &utf16, &binary] {
        let project = shop_with("val odd = module {}");
        project.write("Plain.kt", bytes);
        let mut found = findings(&check(&project));
        found.sort();
        assert_eq!(found, [FAULT, UNREADABLE]);
    }
}
