//! No verdict rests on what the repository's own classes, functions and parameters are called.

use std::collections::{BTreeMap, BTreeSet};

use extractor::syntax::{Language, SourceFile};
use koinlint::fixture::{self, Fixture};
use koinlint::verdict::Verdict;

use crate::fixtures::RULES;

/// Words that Kotlin, Koin or a platform gives a meaning, though fixtures declare them too.
const RESERVED: &str = "main get inject getKoin getOrNull module modules single factory scoped scope named qualifier \
    parameters value name key create new includes invoke getValue provideDelegate toString it this context koin \
    android application Companion override Module";

fn kotlin_files(fixture: &Fixture) -> impl Iterator<Item = SourceFile> {
    let files = fixture.files.iter().filter(|(path, _)| path.ends_with(".kt"));
    files.map(|(_, text)| SourceFile::skim(text.clone(), Language::Kotlin))
}

/// The names that the fixture declares, less those that something outside it declares too.
fn own_names(fixture: &Fixture) -> BTreeSet<String> {
    let packages: BTreeSet<_> = kotlin_files(fixture).map(|file| file.package.as_str()).collect();
    let (mut declared, mut foreign) = (BTreeSet::new(), BTreeSet::from_iter(RESERVED.split(' ').map(str::to_owned)));
    for file in kotlin_files(fixture) {
        let tokens: Vec<_> = file.whole_tokens().into_iter().map(|span| file.slice(span)).collect();
        for (at, &[before, word, after]) in tokens.array_windows().enumerate() {
            let is_literal = at > 0 && tokens[at - 1] == "::";
            let is_class = !is_literal && matches!(before, "class" | "interface" | "object" | "typealias");
            let is_function = before == "fun" && after == "(";
            let is_parameter = matches!(before, "(" | "," | "val") && after == ":";
            let is_inherited = tokens[at.saturating_sub(2)..at].iter().any(|it| matches!(*it, "override" | "operator"));
            if (is_class || is_function || is_parameter) && word.starts_with(char::is_alphabetic) {
                if is_inherited { &mut foreign } else { &mut declared }.insert(word.to_owned());
            }
        }
        for import in &file.imports {
            let is_own = packages.iter().any(|own| !own.is_empty() && import.parent.as_str().starts_with(own));
            let parts = import.parent.as_str().split('.').chain(import.name.map(|name| name.as_str()));
            foreign.extend(parts.filter(|_| !is_own).map(str::to_owned));
        }
    }
    foreign.extend(packages.iter().flat_map(|package| package.split('.')).map(str::to_owned));
    // A name may also be a part of one that a compiler makes: `getCart`, `CartKt`, `shop_Cart`.
    let texts = || fixture.files.iter().map(|(_, text)| text);
    let made: BTreeSet<_> = (texts().flat_map(|text| words(text)))
        .filter(|word| ["get", "define", "koinModule"].iter().any(|it| word.starts_with(it)) || word.contains('_'))
        .map(str::to_lowercase)
        .collect();
    declared.retain(|name| {
        let lower = name.to_lowercase();
        !foreign.contains(name) && !made.iter().any(|word| *word != lower && word.ends_with(&lower))
    });
    declared
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter))
}

/// Gives the number of names. Their order stays, since some findings are made at the first of several.
fn rename(fixture: &mut Fixture) -> usize {
    let new_name = |(name, number): (String, u32)| {
        let new = format!("{}{number}", if name.starts_with(char::is_uppercase) { "Zq" } else { "zq" });
        (name, new)
    };
    let names: BTreeMap<_, _> = own_names(fixture).into_iter().zip(1000..).map(new_name).collect();
    for (path, text) in &mut fixture.files {
        let is_script = path.contains(".gradle") || path.ends_with(".toml") || path.ends_with(".yaml");
        let pieces = text.split_inclusive(|letter| !is_in_word(letter)).flat_map(|piece| {
            let (word, rest) = piece.split_at(piece.find(|letter| !is_in_word(letter)).unwrap_or(piece.len()));
            let is_renamed = !is_script || word.starts_with(char::is_uppercase);
            [names.get(word).filter(|_| is_renamed).map_or(word, String::as_str), rest]
        });
        *text = pieces.collect();
    }
    names.len()
}

fn outcome(fixture: &Fixture) -> BTreeSet<String> {
    let verdict = fixture.analyse(&RULES).and_then(|analysis| Verdict::of(&analysis)).unwrap();
    let findings = verdict.findings.iter().map(|it| (&it.location, format!("{:?} {}", it.severity, it.check)));
    let all = findings.chain(verdict.unknown.iter().map(|it| (&it.location, "unknown".to_owned())));
    all.map(|(at, what)| format!("{}:{}: {what}", at.file, at.line)).collect()
}

#[test]
fn renaming_what_a_fixture_declares_changes_no_finding() {
    let (mut failures, mut renamed) = (Vec::new(), 0);
    for path in fixture::find(&crate::fixtures::folder()).unwrap() {
        let mut fixture = Fixture::read(&path).unwrap();
        let before = outcome(&fixture);
        renamed += rename(&mut fixture);
        let changes: Vec<_> = outcome(&fixture).symmetric_difference(&before).cloned().collect();
        if !changes.is_empty() {
            failures.push(format!("{}: {changes:?}", path.display()));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(renamed > 1000, "only {renamed} names were changed");
}
