use super::kotlin;
use crate::syntax::{Language, MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_NESTING, SourceFile, Span, WordHash};

fn names(file: &SourceFile) -> Vec<&str> {
    file.outlines().iter().map(|outline| outline.name.as_str()).collect()
}

fn whole(file: &SourceFile) -> Span {
    Span::new(0, file.text.len())
}

#[test]
fn the_preamble_is_read_however_it_was_saved() {
    let file = kotlin(
        "\u{feff}#!/bin/run\r\n@file:A\r\npackage a.`in`\r\nimport b . C as D; import é.*\r\nimport E\r\nval f = 1",
    );
    let imports = file.imports.iter().map(|import| format!("{} {:?} {:?}", import.parent, import.name, import.alias));
    assert_eq!(imports.collect::<Vec<_>>(), ["b Some(\"C\") Some(\"D\")", "é None None", " Some(\"E\") None"]);
    assert_eq!((file.package.as_str(), file.annotations.len(), &file.flaw()), ("a.in", 1, &None));
    assert_eq!(names(&file), ["f"]);
}

#[test]
fn an_outline_spans_its_declaration_and_no_comment() {
    let file = kotlin("/** a */\n@B\nclass C { class D }\n/* /* */ class E */\nval F.g\n  get() = \"class H\"; // i\n");
    let texts: Vec<_> = file.outlines().iter().map(|outline| file.slice(outline.span)).collect();
    assert_eq!(texts, ["@B\nclass C { class D }", "val F.g\n  get() = \"class H\""]);
    assert_eq!(names(&file), ["C", "g"]);
}

#[test]
fn words_are_those_of_code_alone() {
    let file = kotlin("import a.unused\nval `b c` = \"text $d ${e}\" // remark");
    assert_eq!(file.words(file.outlines()[0].span).collect::<Vec<_>>(), ["val", "b c", "d", "e"]);
    let mentioned = ["b c", "d", "e", "unused", "text", "remark"].map(|word| file.may_mention(WordHash::of(word)));
    assert_eq!(mentioned, [true, true, true, false, false, false]);
}

#[test]
fn the_token_hash_follows_meaning_and_not_layout() {
    let hash = |text: &str| {
        let file = kotlin(text);
        file.token_hash(whole(&file))
    };
    let plain = hash("a\n(\"\"\"b\nc\"\"\")");
    assert_eq!(plain, hash("  a // d\r\n\r\n  ( \"\"\"b\r\nc\"\"\" )"));
    assert_ne!(plain, hash("a(\"\"\"b\nc\"\"\")"));
    assert_ne!(plain, hash("a\n(\"\"\"b\n c\"\"\")"));
}

#[test]
fn a_half_typed_file_names_its_flaw_and_keeps_its_declarations() {
    for (line, culprit, message) in [
        ("val a = f {", "{", "this bracket is never closed"),
        ("val a = f(", "(", "this bracket is never closed"),
        ("val a = \"b", "\"", "this string is never closed"),
        ("val a = \"\"\"b", "\"\"\"", "this string is never closed"),
        ("val a = 1 /* b", "/*", "this comment is never closed"),
        ("val a = 1 }", "}", "this brace closes nothing"),
        ("val a = \0", "\0", "this is binary data, not source text"),
        ("import b.\nval a = 1", "import b.", "this name is not complete"),
        ("b()\nval a = 1", "b", "a declaration was expected here"),
    ] {
        let file = kotlin(&format!("{line}\nclass Z {{ }}"));
        let flaw = file.flaw().expect(line);
        assert_eq!((file.slice(flaw.span), flaw.message.as_str(), flaw.past_limit), (culprit, message, false));
        assert_eq!(names(&file), ["a", "Z"], "{line}");
    }
}

#[test]
fn a_file_is_refused_only_past_a_limit() {
    let is_refused = |text: String| kotlin(&text).flaw().is_some_and(|flaw| flaw.past_limit);
    for (excess, expected) in [(0, false), (1, true)] {
        assert_eq!(is_refused("(".repeat(MAX_NESTING + excess)), expected);
        assert_eq!(is_refused("\"${".repeat(MAX_NESTING / 2 + excess)), expected);
        assert_eq!(is_refused(format!("\n{}\n", " ".repeat(MAX_LINE_BYTES + excess))), expected);
        assert_eq!(is_refused(format!("{:1023}\n", "").repeat(MAX_FILE_BYTES / 1024 + excess)), expected);
    }
}

#[test]
fn a_lazy_skim_finds_the_same() {
    let texts = [
        "package a\nimport b.C\nimport d.*\nclass E { fun import() = \"{\" }\nfun f() { }",
        "package a\nimport b./* { */C\nclass E { }",
        "@file:A({ })\npackage a\nclass E { }",
        "package a\nimport b.C\nclass E { fun f( }",
    ];
    for text in texts {
        let found = [SourceFile::skim, SourceFile::skim_lazily].map(|skim| {
            let file = skim(text.to_owned(), Language::Kotlin);
            format!("{} {:?} {:?} {:?}", file.package, file.imports, file.outlines(), file.flaw())
        });
        assert_eq!(found[0], found[1]);
    }
}
