//! Hostile build files, rules and settings, and the ways in which editors save them.

use super::{check, findings, texts};
use crate::project::{PRICING, Project};

const SCRIPT: &str = "pricing/build.gradle.kts";
const RULE: &str = ".koinlint/rules/odd.dl";
const CONFIG: &str = "koinlint.toml";
const FAULT: &str = "missing-binding shop.pricing.Prices";

#[test]
fn a_script_that_cannot_be_read_whole_is_named_and_hides_no_fault() {
    let mut named = Vec::new();
    for (name, text) in texts::scripts() {
        let project = Project::sample();
        project.write(SCRIPT, project.read(SCRIPT) + &text);
        let run = check(&project);
        assert_eq!(findings(&run), [FAULT], "{name}");
        named.extend(run.stderr.contains(&format!("warning: {SCRIPT}")).then_some(name));
    }
    for name in ["parentheses", "blocks", "open comments", "open strings", "binary data", "doubling lists"] {
        assert!(named.contains(&name), "{name}");
    }
}

#[test]
fn other_broken_build_files_are_named() {
    for (file, text) in [
        ("settings.gradle.kts", "include(\":app\", \":checkout\", \":pricing\")\n/*"),
        ("gradle/libs.versions.toml", "[libraries"),
        ("tools/pom.xml", "<project>"),
    ] {
        let project = Project::sample();
        project.write(file, text);
        let run = check(&project);
        assert_eq!(findings(&run), [FAULT], "{file}");
        assert!(run.stderr.contains(&format!("warning: {file}")), "{file}: {}", run.stderr);
    }
}

#[test]
fn broken_and_endless_rules_are_refused_by_name() {
    for (_, text) in texts::rules() {
        let project = Project::sample();
        project.write(RULE, text);
        check(&project).assert_refused("odd.dl");
    }
}

#[test]
fn a_broken_configuration_is_refused_by_name() {
    let glob = format!("exclude = [\"{}\"]", "{a,".repeat(100_000) + &"}".repeat(100_000));
    for text in [format!("exclude = {}", "[".repeat(100_000)), "exclude = [\"a".to_owned(), "\0\u{1}".to_owned(), glob]
    {
        let project = Project::sample();
        project.write(CONFIG, text);
        check(&project).assert_refused("koinlint.toml:1:");
    }
}

#[test]
fn a_huge_script_rule_or_configuration_is_refused() {
    for file in [SCRIPT, RULE, CONFIG] {
        let project = Project::sample();
        project.write(file, "a;".repeat(15 << 20));
        check(&project).assert_refused(&format!("{file}: it is larger than the limit of 4 MB"));
    }
}

#[test]
fn a_byte_order_mark_crlf_and_latin_1_change_no_verdict() {
    let (project, rule) = (Project::sample(), "mes règles/odd one.dl");
    project.write(CONFIG, "rules = [\"mes règles\"]\n[checks]\nmissing-binding = \"warning\"\n");
    project.write(
        rule,
        "@check(at = d, message = \"odd\")\n.decl odd(d: Definition)\nodd(d) :- definition(d, \"factory\").\n",
    );
    project.rename(PRICING, "pricing/src/main/kotlin/año 1/Tarifs d'été #2 100%.kt");
    let plain = check(&project);
    assert_eq!(findings(&plain).len(), 2);
    let text = project.read(rule);
    project.write(rule, format!("// odd\n{text}").replace('\n', "\r"));
    assert_eq!(findings(&check(&project)), findings(&plain));
    project.write(rule, text);
    for (file, comment) in [(SCRIPT, "//"), (rule, "//"), (CONFIG, "#")] {
        let text = format!("\u{feff}{}{comment}", project.read(file).replace('\n', "\r\n"));
        project.write(file, [text.as_bytes(), b" caf\xe9\r\n"].concat());
        let saved = check(&project);
        assert_eq!((&saved.stdout, saved.stderr.as_str()), (&plain.stdout, ""), "{file}");
    }
}
