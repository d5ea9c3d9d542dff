//! `rewrite`: its three outputs, and that checking the result gives the same graph.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::generate::fixture;
use crate::project::{Project, findings};

const BEFORE: &str = "\u{feff}package café\r\n\r\nimport org.koin.dsl.module\r\nimport org.koin.plugin.module.dsl.single\r\n\r\n\
                      class Tax(val rate: Int?)\r\nval shop = module { /* é */ single<Tax>() }";
const AFTER: &str = "\u{feff}package café\r\n\r\nimport org.koin.dsl.module\r\n\r\n\
                     class Tax(val rate: Int?)\r\nval shop = module { /* é */ single<Tax> { Tax(rate = getOrNull()) } }";

fn project(text: impl AsRef<[u8]>) -> Project {
    let project = Project::empty();
    project.write("src/Shop.kt", text);
    project
}

#[test]
fn by_default_it_only_prints_a_diff() {
    let project = project(BEFORE);
    let diff = project.run(&["rewrite"]).stdout;
    assert!(diff.starts_with("--- a/src/Shop.kt\n+++ b/src/Shop.kt\n@@"), "{diff}");
    assert!(diff.contains("\n-import org.koin.plugin.module.dsl.single") && diff.contains("\n+val shop"), "{diff}");
    assert_eq!(project.read("src/Shop.kt"), BEFORE);
}

#[test]
fn writing_keeps_every_other_byte() {
    let project = project(BEFORE);
    assert_eq!(project.run(&["rewrite", "--write"]).stderr, "1 file rewritten\n");
    assert_eq!(project.read("src/Shop.kt"), AFTER);
}

#[test]
fn a_file_whose_bytes_would_be_lost_is_refused() {
    let project = project([BEFORE.as_bytes(), b"// \xe9"].concat());
    project.run(&["rewrite", "--write"]).assert_refused("src/Shop.kt is not UTF-8");
}

#[test]
fn a_call_that_cannot_be_rewritten_stops_all() {
    for (code, message) in [
        ("val more = module { single<lib.Client>() }", "Shop.kt:8:21: no constructor of this type was found"),
        ("val more = module { single { create(lib::client) } }", "Shop.kt:8:30: this needs the compiler plugin"),
        ("fun load() = lib.configure { factory<Tax>() }", "Shop.kt:8:30: this needs the compiler plugin"),
        ("@org.koin.core.annotation.Monitor inline fun each(f: () -> Unit) = f()", "an inline function"),
    ] {
        let text = format!("{}\n{code}", BEFORE.replace("dsl.single", "dsl.*"));
        let project = project(&text);
        project.run(&["rewrite", "--write"]).assert_refused(message);
        assert_eq!(project.read("src/Shop.kt"), text);
    }
}

#[test]
fn a_copy_follows_its_sources_and_overwrites_nothing_else() {
    let project = project(BEFORE);
    project.write("src/notes.txt", "kept");
    project.write("build/other/Mine.kt", "class Mine");
    project.run(&["rewrite", "--out", "."]).assert_refused("is among the sources");
    project.run(&["rewrite", "--out", "src/copy"]).assert_refused("is among the sources");
    project.run(&["rewrite", "--out", "build/other"]).assert_refused("is not a copy that koinlint wrote");

    assert_eq!(project.run(&["rewrite", "--out", "build/copy"]).status, 0);
    assert_eq!(project.read("build/copy/src/notes.txt"), "kept");
    fs::remove_file(project.path("src/notes.txt")).unwrap();
    assert_eq!(project.run(&["rewrite", "--out", "build/copy"]).status, 0);
    assert!(!project.path("build/copy/src/notes.txt").exists());
}

/// Each application with its size, its errors, and the keys that it can resolve.
fn graph(project: &Project, path: &str) -> (Vec<String>, Vec<String>, BTreeSet<String>) {
    let mut verdict: Value = serde_json::from_str(&project.run(&["check", path, "--format", "json"]).stdout).unwrap();
    verdict["findings"].as_array_mut().unwrap().retain(|finding| finding["severity"] == "error");
    let size = |it: &Value| format!("{} {}", it["name"], it["definitions"]);
    assert_eq!(project.run(&["facts", path, "--out", "../facts"]).status, 0);
    let visible = project.read("../facts/visible.facts");
    let keys = visible.lines().map(|row| row.rsplit_once('\t').unwrap().0.to_owned()).collect();
    (verdict["applications"].as_array().unwrap().iter().map(size).collect(), findings(&verdict), keys)
}

#[test]
fn each_fixture_keeps_its_graph_and_its_line_numbers() {
    for entry in fs::read_dir(crate::fixtures::folder().join("generate")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let project = fixture(&name);
        let original = graph(&project, ".");
        assert!(!original.2.is_empty(), "{name}");

        assert_eq!(project.run(&["rewrite", "--out", "../copy"]).status, 0, "{name}");
        assert_eq!(graph(&project, "../copy"), original, "{name}, copied");
        let line_count = |path| project.read(path).lines().count();
        assert_eq!(line_count("../copy/Main.kt"), line_count("Main.kt"), "{name}");

        assert_eq!(project.run(&["generate", "--out", "../bodies"]).status, 0, "{name}");
        assert_eq!(project.run(&["rewrite", "--write"]).status, 0, "{name}");
        assert_eq!(graph(&project, "."), original, "{name}, in place");
        let again = project.run(&["rewrite"]);
        assert_eq!((again.status, again.stdout.as_str()), (0, ""), "{name}");
        assert_eq!(project.run(&["generate", "--out", "../bodies", "--check"]).status, 0, "{name}");
    }
}
