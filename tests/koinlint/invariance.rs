//! What must not change a verdict, tried on every fixture: comments between all tokens, and `--exhaustive`.

use extractor::syntax::{Language, SourceFile, Span};
use koinlint::fixture::{self, Fixture};
use koinlint::verdict::Verdict;

use crate::fixtures::RULES;

/// Has the words and signs that code might look for in a file's text.
const COMMENT: &str = "/* !is ?. \"( { module startKoin single get<Any>() @Provided org.koin.dsl gradle */";

/// Each finding and unknown lookup, without its column.
fn outcome(fixture: &Fixture) -> Vec<String> {
    let verdict = fixture.analyse(&RULES).and_then(|analysis| Verdict::of(&analysis)).unwrap();
    let findings = verdict.findings.iter().map(|it| {
        let (file, line) = (&it.location.file, it.location.line);
        format!(
            "{file}:{line}: {:?} {}: {} {:?} {}",
            it.severity, it.check, it.message, it.applications, it.fingerprint
        )
    });
    let unknown = verdict.unknown.iter().map(|it| format!("{}:{}: unknown", it.location.file, it.location.line));
    findings.chain(unknown).chain([format!("{:?}", verdict.summary)]).collect()
}

fn with_comments(path: &str, text: &str) -> String {
    let language = match path.rsplit('.').next() {
        Some("kt" | "kts") => Language::Kotlin,
        Some("java") => Language::Java,
        _ => return text.to_owned(),
    };
    let source = SourceFile::skim(text.to_owned(), language);
    let (mut commented, mut copied) = (String::new(), 0);
    for &[before, token] in source.whole_tokens().array_windows().filter(|_| source.flaw().is_none()) {
        if !is_one_token(&source, before, token) {
            commented.extend([&text[copied..token.start as usize], " ", COMMENT, " "]);
            copied = token.start as usize;
        }
    }
    commented + &text[copied..]
}

/// The lexer splits some tokens that the language does not, such as `?.`, `!is`, `>=` and `return@label`.
fn is_one_token(source: &SourceFile, left: Span, right: Span) -> bool {
    let pair = (source.slice(left), source.slice(right));
    left.end == right.start
        && matches!(
            pair,
            ("@", _)
                | (_, "@")
                | ("?", "." | "::")
                | ("!", "is" | "in" | "!")
                | ("as", "?")
                | (">", "=" | ">")
                | ("<", "<")
        )
}

fn assert_same_on_every_fixture(change: impl Fn(&mut Fixture)) {
    let mut failures = Vec::new();
    for path in fixture::find(&crate::fixtures::folder()).unwrap() {
        let mut fixture = Fixture::read(&path).unwrap();
        let before = outcome(&fixture);
        change(&mut fixture);
        let after = outcome(&fixture);
        let lost = before.iter().filter(|line| !after.contains(line)).map(|line| format!("lost {line}"));
        let new = after.iter().filter(|line| !before.contains(line)).map(|line| format!("new {line}"));
        failures.extend(lost.chain(new).map(|line| format!("{}: {line}", path.display())));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn comments_between_all_tokens_change_no_finding() {
    assert_eq!(with_comments("A.kt", "val a = b?.c(\"$d\")").matches(COMMENT).count(), 8);
    assert_same_on_every_fixture(|fixture| {
        fixture.files.iter_mut().for_each(|(path, text)| *text = with_comments(path, text));
    });
}

#[test]
fn reading_every_declaration_changes_no_finding() {
    assert_same_on_every_fixture(|fixture| fixture.settings.workspace.exhaustive = true);
}
